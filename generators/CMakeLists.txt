# Generators spend their time inside libHalide, so optimising them only slows the build.
add_compile_options(-O0)

add_library(sylvite_generator_common STATIC common/lowering.cpp)
target_include_directories(sylvite_generator_common PUBLIC
                           ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/runtime/include)
target_link_libraries(sylvite_generator_common PUBLIC Halide::Halide)
target_precompile_headers(sylvite_generator_common PRIVATE <Halide.h>)

foreach(op IN LISTS SYLVITE_OPERATORS)
  sylvite_add_generator(${op})
endforeach()
