# The Halide target of each back end.

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(system linux)
elseif(CMAKE_SYSTEM_NAME STREQUAL "Darwin")
  set(system osx)
else()
  message(FATAL_ERROR "libsylvite builds for Linux and macOS only")
endif()

# SYLVITE_CPU_LEVELS lists instruction sets, best first, as runtime/backends/cpu.cpp names them.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(SYLVITE_HOST_TARGET x86-64-${system})
  set(SYLVITE_CPU_LEVELS x86-64-v3 x86-64)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(SYLVITE_HOST_TARGET arm-64-${system})
  set(SYLVITE_CPU_LEVELS arm64)
else()
  message(FATAL_ERROR "sylvite has no Halide target for ${CMAKE_SYSTEM_PROCESSOR}")
endif()

foreach(backend IN LISTS SYLVITE_BACKENDS)
  if(NOT backend MATCHES "^(cpu|cuda|opencl|metal)$")
    message(FATAL_ERROR "SYLVITE_BACKENDS takes cpu, cuda, opencl and metal, not '${backend}'")
  endif()
endforeach()

# Sets `out` to the generator arguments that make a kernel for libsylvite.
function(sylvite_target_arguments out backend level)
  set(target ${SYLVITE_HOST_TARGET}-no_runtime-user_context-no_bounds_query)
  set(options trusts_launcher=true)
  if(backend STREQUAL "cuda")
    # The driver compiles sm_75 PTX for every later GPU.
    string(APPEND target -cuda-cuda_capability_75)
  elseif(backend STREQUAL "opencl")
    string(APPEND target -opencl-cl_doubles)
    list(APPEND options buffer_origins=true)
  elseif(backend STREQUAL "metal")
    string(APPEND target -metal)
  elseif(level STREQUAL "x86-64-v3")
    string(APPEND target -sse41-avx-avx2-fma-f16c)
  endif()
  set(${out} target=${target} ${options} PARENT_SCOPE)
endfunction()
