# The formulas are compiled into the generators' libraries, which a build that takes its generators
# from another does not have.
if(NOT TARGET sylvite_compiler)
  message(STATUS "This build compiles no generators, so the tests of the formulas are left out")
  return()
endif()

# One translation unit, because each reads Halide.h and GoogleTest.
add_executable(formulas_test formula_test.cpp)
set_target_properties(formulas_test PROPERTIES UNITY_BUILD ${SYLVITE_UNITY_BUILD}
                      UNITY_BUILD_BATCH_SIZE 0)
sylvite_use_halide_header(formulas_test)
# The support library's compiler options would not match the precompiled header's.
target_link_libraries(formulas_test PRIVATE sylvite_compiler GTest::gtest
                      $<LINK_ONLY:sylvite_test_support>)
foreach(op IN LISTS SYLVITE_OPERATORS)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${op}_test.cpp)
    target_sources(formulas_test PRIVATE ${op}_test.cpp)
    target_link_libraries(formulas_test PRIVATE ${op}_algorithm)
  endif()
endforeach()
sylvite_register_test(formulas_test)
