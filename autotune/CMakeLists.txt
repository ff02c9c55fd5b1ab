if(NOT SYLVITE_TUNER)
  return()
endif()
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 2 REQUIRED)
find_package(ZLIB REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/OpenClHeaders.cmake)

# The tuner waits on compilers and devices, so optimising it only slows the build.
file(GLOB sources CONFIGURE_DEPENDS lab/*.cpp records/*.cpp report/*.cpp search/*.cpp steps/*.cpp)
add_library(sylvite_tuner STATIC dispatch.cpp ${sources})
target_link_libraries(sylvite_tuner PUBLIC sylvite_check
                      PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB sylvite_opencl_headers)
target_compile_options(sylvite_tuner PRIVATE -O0)
sylvite_compile_as_one(sylvite_tuner)
# It fills and compares whole workloads.
set_source_files_properties(lab/pipeline_arguments.cpp PROPERTIES COMPILE_OPTIONS -O2)

add_library(sylvite_tuner_main OBJECT main.cpp command_line.cpp)
target_link_libraries(sylvite_tuner_main PUBLIC sylvite_tuner PRIVATE CLI11::CLI11)
target_compile_options(sylvite_tuner_main PRIVATE -O0)
sylvite_compile_as_one(sylvite_tuner_main)
add_executable(sylvite-tune)
target_link_libraries(sylvite-tune PRIVATE sylvite_tuner_main)
# It is stripped, because each bundle holds a copy.
target_link_options(sylvite-tune PRIVATE $<$<CONFIG:Release>:-s>)
add_dependencies(sylvite-tune sylvite_pack_support)
foreach(op IN LISTS SYLVITE_OPERATORS)
  add_dependencies(sylvite-tune ${op}_generator)
endforeach()

# A generator that is not an operator's. It shares their precompiled Halide.h.
function(sylvite_add_plain_generator name)
  if(SYLVITE_HOST_BUILD)
    file(CREATE_LINK ${SYLVITE_HOST_BUILD}/generators/${name}
         ${PROJECT_BINARY_DIR}/generators/${name} SYMBOLIC)
    return()
  endif()
  add_executable(${name} ${ARGN})
  add_dependencies(sylvite_generators ${name})
  # The precompiled header is only valid with the definitions that sylvite_zstd brings.
  target_link_libraries(${name} PRIVATE Halide::Generator sylvite_zstd)
  target_compile_options(${name} PRIVATE -O0 -fPIC)
  target_precompile_headers(${name} REUSE_FROM sylvite_compiler)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/generators)
endfunction()
sylvite_add_plain_generator(blur_generator example/blur_generator.cpp)
