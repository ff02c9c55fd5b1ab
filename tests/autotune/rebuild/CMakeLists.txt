# What a rebuild with SYLVITE_TUNINGS makes anew: JPEG's kernels and their table, here for 4:2:0
# uint8 alone. The generator and the rest of the library come from the build in SYLVITE_BUILD.
cmake_minimum_required(VERSION 3.28)
project(rebuild LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 17)
find_package(Halide 21 REQUIRED)
find_library(SYLVITE_ZSTD zstd REQUIRED)

cmake_path(SET PROJECT_SOURCE_DIR NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
set(SYLVITE_OPERATORS jpeg)
set(SYLVITE_VARIANTS "^jpeg_.*_420_u8_strided$")
foreach(module Targets Planner Operator)
  include(${PROJECT_SOURCE_DIR}/cmake/${module}.cmake)
endforeach()

# In a build that borrows its generators, this is a link.
file(REAL_PATH ${SYLVITE_BUILD}/generators/jpeg_generator generator)
add_executable(jpeg_generator IMPORTED)
set_target_properties(jpeg_generator PROPERTIES IMPORTED_LOCATION ${generator})
add_library(sylvite_internal OBJECT)
target_include_directories(sylvite_internal PUBLIC
                           ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/runtime/include)
sylvite_plan_library()
sylvite_add_arguments(jpeg)
sylvite_add_kernels(jpeg sylvite_internal)
file(GLOB driver ${PROJECT_SOURCE_DIR}/runtime/ops/jpeg/*.cpp)
target_sources(sylvite_internal PRIVATE ${driver})
target_sources(sylvite_internal PRIVATE ${PROJECT_BINARY_DIR}/kernels/catalogs.cpp)

get_target_property(kernels sylvite_internal SOURCES)
list(FILTER kernels INCLUDE REGEX "\\.o$")
add_executable(explain explain.cpp ${kernels})
target_link_libraries(explain PRIVATE sylvite_internal
                      ${SYLVITE_BUILD}/runtime/libsylvite_internal.a ${SYLVITE_ZSTD} pthread
                      ${CMAKE_DL_LIBS})
