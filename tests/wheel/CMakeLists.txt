# The test builds centre/ itself, with the installed package. These targets only tell clang-tidy how.
if(TARGET sylvite_primitives)
  set(sylvite_project ${CMAKE_CURRENT_SOURCE_DIR}/centre)
  add_executable(centre_generator EXCLUDE_FROM_ALL centre/generator.cpp)
  target_link_libraries(centre_generator PRIVATE sylvite_primitives sylvite_generator_main)
  sylvite_use_halide_header(centre_generator)
  sylvite_keep_last_generator(centre ${CMAKE_CURRENT_BINARY_DIR})
  sylvite_add_arguments(centre)
  add_dependencies(sylvite_arguments centre_arguments)
  add_library(centre_driver OBJECT EXCLUDE_FROM_ALL centre/driver.cpp)
  target_link_libraries(centre_driver PRIVATE sylvite_internal)
  target_include_directories(centre_driver PRIVATE centre)
endif()

if(SYLVITE_PYTHON AND SYLVITE_TUNER AND SYLVITE_APPS AND SYLVITE_INSTALL AND NOT SYLVITE_HOST_BUILD
   AND "scan" IN_LIST SYLVITE_OPERATORS)
  sylvite_add_pytest(wheel SYLVITE_BUILD=${PROJECT_BINARY_DIR}
                     PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/docs)
  # It is the longest, so it starts first.
  set_property(TEST wheel PROPERTY COST 1000)
endif()
