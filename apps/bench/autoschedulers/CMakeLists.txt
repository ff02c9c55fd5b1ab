# Built only on request: cmake --build build --target sylvite-autoschedule

# It calls the compiler layer of the generator that loads it, which knows the instructions in use.
add_library(sylvite_afresh MODULE afresh.cpp)
target_include_directories(sylvite_afresh PRIVATE
                           ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/runtime/include)
target_link_libraries(sylvite_afresh PRIVATE Halide::Halide)
target_compile_options(sylvite_afresh PRIVATE -O0)

add_executable(sylvite-autoschedule main.cpp)
target_link_libraries(sylvite-autoschedule PRIVATE sylvite_check)
set(plugins sylvite_afresh Halide::Anderson2021 Halide::Mullapudi2016)
list(TRANSFORM plugins REPLACE ".+" "$<TARGET_FILE:\\0>")
list(JOIN plugins "," plugins)
target_compile_definitions(sylvite-autoschedule PRIVATE SYLVITE_HALIDE_PLUGINS="${plugins}"
                           SYLVITE_BIN="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
list(TRANSFORM SYLVITE_OPERATORS APPEND _generator OUTPUT_VARIABLE generators)
add_dependencies(sylvite-autoschedule sylvite_afresh ${generators})
