sylvite_add_test(survival_test sylvite_check)
target_compile_definitions(survival_test PRIVATE
                           SYLVITE_EMULATED=$<BOOL:${CMAKE_CROSSCOMPILING}>)
add_subdirectory(options)
