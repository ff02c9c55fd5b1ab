add_executable(skeleton_test test.cpp)
target_link_libraries(skeleton_test PRIVATE sylvite::sylvite)
set_target_properties(skeleton_test PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_test(NAME skeleton_test COMMAND skeleton_test)
