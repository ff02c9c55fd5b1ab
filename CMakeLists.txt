cmake_minimum_required(VERSION 3.28)
project(sylvite VERSION 0.1.0 LANGUAGES C CXX)

set(SYLVITE_OPERATORS "" CACHE STRING "Operators to build; empty for all")
set(SYLVITE_BACKENDS "cpu;cuda;opencl" CACHE STRING "Back ends in the library")
set(SYLVITE_VARIANTS "" CACHE STRING "Build only the variants whose names match this regex")
option(SYLVITE_FULL "Also build the variants that a manifest marks as full" OFF)
option(SYLVITE_APPS "Build the sylvite program and the examples" ${PROJECT_IS_TOP_LEVEL})
option(SYLVITE_BENCH "Build sylvite-bench" ${PROJECT_IS_TOP_LEVEL})
option(SYLVITE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_compile_options(-Wall -Wextra)

find_package(Halide 21 REQUIRED)
find_package(Threads REQUIRED)

include(cmake/Targets.cmake)
include(cmake/Manifest.cmake)
include(cmake/Operator.cmake)

# An operator is a folder under generators/ with a manifest.
if(NOT SYLVITE_OPERATORS)
  file(GLOB manifests CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/generators
       generators/*/variants.json)
  list(TRANSFORM manifests REPLACE "/.*" "" OUTPUT_VARIABLE SYLVITE_OPERATORS)
endif()

add_subdirectory(generators)
add_subdirectory(runtime)
add_subdirectory(autotune)
add_subdirectory(apps)
if(SYLVITE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
