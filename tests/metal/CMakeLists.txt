if(CMAKE_CROSSCOMPILING OR APPLE OR NOT SYLVITE_METAL_TESTS)
  return()
endif()

set(compile_shader ${CMAKE_CXX_COMPILER} -std=c++17 -w -I${CMAKE_CURRENT_SOURCE_DIR} -x c++)

add_library(metal-stand-in SHARED shader.cpp stand_in.cpp)
target_include_directories(metal-stand-in PRIVATE
                           ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/runtime/include)
list(JOIN compile_shader "' '" quoted)
target_compile_definitions(metal-stand-in PRIVATE "COMPILE_SHADER=\"'${quoted}'\"")
target_compile_options(metal-stand-in PRIVATE -O0)
add_subdirectory(backend)

if(SYLVITE_TUNER)
  # tests/wheel tunes an operator's pack with it, since a pack has kernels for Metal.
  add_executable(sylvite-tune-with-metal only_metal.cpp)
  target_link_libraries(sylvite-tune-with-metal PRIVATE sylvite_tuner_main)
endif()

if(NOT SYLVITE_HOST_BUILD)
  # Emitting them checks Metal's limits.
  add_custom_target(sylvite_metal_check ALL)
  add_dependencies(sylvite_metal_check sylvite_metal)
  add_test(NAME metal_syntax
           COMMAND sh -c "\"$@\" -fsyntax-only *.device_code" sh ${compile_shader}
           WORKING_DIRECTORY ${PROJECT_BINARY_DIR}/metal)
  add_test(NAME metal_registers
           COMMAND sh -c "awk -f \"$0\" *.device_code" ${CMAKE_CURRENT_SOURCE_DIR}/single_registers.awk
           WORKING_DIRECTORY ${PROJECT_BINARY_DIR}/metal)
endif()
