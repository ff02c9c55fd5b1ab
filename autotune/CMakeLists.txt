# The operators' references, which tests and benchmarks use too.
foreach(op IN LISTS SYLVITE_OPERATORS)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${op}/CMakeLists.txt
     AND (SYLVITE_TUNER OR SYLVITE_TESTS OR SYLVITE_BENCH))
    add_subdirectory(${op})
  endif()
endforeach()
if(NOT SYLVITE_TUNER)
  return()
endif()

find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 2 REQUIRED)
find_package(ZLIB REQUIRED)

# The tuner waits on compilers and devices, so optimising it only slows the build.
file(GLOB sources CONFIGURE_DEPENDS lab/*.cpp records/*.cpp report/*.cpp search/*.cpp steps/*.cpp)
add_library(sylvite_tuner STATIC dispatch.cpp ${sources})
target_link_libraries(sylvite_tuner PUBLIC sylvite_internal
                      PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
target_compile_options(sylvite_tuner PRIVATE -O0)
target_precompile_headers(sylvite_tuner PRIVATE <nlohmann/json.hpp> <filesystem> <future> <random>)

set(plugins "")
set(plugin_declarations "")
set(operators "")
set(generators "")
foreach(op IN LISTS SYLVITE_OPERATORS)
  if(NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${op}/plugin.cpp)
    continue()
  endif()
  list(APPEND plugins ${op}/plugin.cpp)
  list(APPEND generators ${op}_generator)
  if(TARGET ${op}_reference)
    target_link_libraries(sylvite_tuner PUBLIC ${op}_reference)
  endif()
  string(APPEND plugin_declarations "Plugin ${op}_plugin();\n")
  string(APPEND operators "    {\"${op}\", ${op}_plugin, \"../generators/${op}_generator\", {\n")

  sylvite_read_manifest(variants ${op})
  foreach(variant IN LISTS variants)
    sylvite_source_hash(cpu ${op} ${variant} cpu)
    sylvite_source_hash(gpu ${op} ${variant} gpu)
    string(APPEND operators
           "      {\"${variant}\", {\"${${variant}_generator}\", \"${cpu}\", \"${gpu}\"}},\n")
  endforeach()
  string(APPEND operators "    }, {\n")
  sylvite_read_workloads(workloads ${op})
  foreach(name IN LISTS workloads)
    string(APPEND operators "      {\"${name}\", \"${${name}_on}\", \"${${name}_call}\"},\n")
  endforeach()
  string(APPEND operators "    }},\n")
endforeach()

set(targets "")
foreach(name cuda opencl ${SYLVITE_CPU_LEVELS})
  sylvite_target_arguments(arguments ${name} ${name})
  list(JOIN arguments "\", \"" arguments)
  string(APPEND targets "    {\"${name}\", std::vector<std::string>{\"${arguments}\"}},\n")
endforeach()
sylvite_cpp_string(compiler "${CMAKE_CXX_COMPILER}")
configure_file(build_info.cpp.in build_info.cpp @ONLY)
target_sources(sylvite_tuner PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp ${plugins})
# These fill and compare whole workloads.
set_source_files_properties(${plugins} lab/pipeline_arguments.cpp PROPERTIES
                            COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)

add_executable(sylvite-tune main.cpp command_line.cpp)
target_link_libraries(sylvite-tune PRIVATE sylvite_tuner CLI11::CLI11)
target_compile_options(sylvite-tune PRIVATE -O0)
# Candidates find Halide's runtime in the program. Stripped, because each bundle holds a copy.
target_link_options(sylvite-tune PRIVATE LINKER:--export-dynamic-symbol=halide_*
                    LINKER:--export-dynamic-symbol=sylvite_buffer_origin $<$<CONFIG:Release>:-s>)
if(generators)
  add_dependencies(sylvite-tune ${generators})
endif()

# A generator that is not an operator's. It shares their precompiled Halide.h.
function(sylvite_add_plain_generator name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE Halide::Generator)
  target_compile_options(${name} PRIVATE -O0 -fPIC)
  target_precompile_headers(${name} REUSE_FROM sylvite_generator_common)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/generators)
endfunction()
sylvite_add_plain_generator(blur_generator example/blur_generator.cpp)
