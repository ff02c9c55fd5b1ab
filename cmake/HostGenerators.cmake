# Imports each <op>_generator from SYLVITE_HOST_BUILD, or from a native build that it makes.

set(host ${SYLVITE_HOST_BUILD})
if(NOT host)
  set(host ${PROJECT_BINARY_DIR}/host)
  list(TRANSFORM SYLVITE_OPERATORS REPLACE ".+" "${host}/generators/\\0_generator.last"
       OUTPUT_VARIABLE copies)
  if(POLICY CMP0225)
    cmake_policy(SET CMP0225 NEW)
  endif()
  include(ExternalProject)
  ExternalProject_Add(
    sylvite_host
    SOURCE_DIR ${PROJECT_SOURCE_DIR}
    BINARY_DIR ${host}
    CMAKE_ARGS -DHalide_DIR=${Halide_DIR} -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}
               -DSYLVITE_APPS=OFF -DSYLVITE_BENCH=OFF -DSYLVITE_TESTS=OFF -DSYLVITE_TUNER=OFF
    CMAKE_CACHE_ARGS "-DSYLVITE_OPERATORS:STRING=${SYLVITE_OPERATORS}"
    BUILD_COMMAND ${CMAKE_COMMAND} --build . --target sylvite_generators
    BUILD_ALWAYS ON
    BUILD_BYPRODUCTS ${copies}
    USES_TERMINAL_BUILD ON
    INSTALL_COMMAND "")
endif()

add_custom_target(sylvite_arguments)
foreach(op IN LISTS SYLVITE_OPERATORS)
  set(program ${host}/generators/${op}_generator)
  add_executable(${op}_generator IMPORTED GLOBAL)
  set_target_properties(${op}_generator PROPERTIES IMPORTED_LOCATION ${program})
  sylvite_add_arguments(${op})
  add_dependencies(sylvite_arguments ${op}_arguments)
  # Where the tuner looks for it.
  file(CREATE_LINK ${program} ${PROJECT_BINARY_DIR}/generators/${op}_generator SYMBOLIC)
  if(TARGET sylvite_host)
    add_dependencies(${op}_generator sylvite_host)
  elseif(NOT EXISTS ${program})
    message(FATAL_ERROR "SYLVITE_HOST_BUILD has no ${program}; build sylvite_generators there")
  endif()
endforeach()
