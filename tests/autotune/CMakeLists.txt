if(NOT SYLVITE_TUNER)
  return()
endif()

add_subdirectory(unit)
sylvite_add_plain_generator(faulty_generator faulty_generator.cpp)
sylvite_add_pytest(autotune SYLVITE_BUILD=${PROJECT_BINARY_DIR})

# test_rebuild.py builds this itself; the target only tells clang-tidy how.
add_executable(rebuild_explain EXCLUDE_FROM_ALL rebuild/explain.cpp)
target_link_libraries(rebuild_explain PRIVATE sylvite_internal)
