# Khronos's OpenCL headers, as the target sylvite_opencl_headers. Nothing is linked, because the
# runtime opens the loader itself.
include_guard(GLOBAL)

# pip's build environment has them in NVIDIA's wheel, which pyproject.toml asks for.
find_path(SYLVITE_OPENCL_INCLUDE_DIR CL/cl_ext.h PATH_SUFFIXES nvidia/cuda_opencl/include
          PATHS /usr/include /usr/local/cuda/include NO_CMAKE_FIND_ROOT_PATH)
if(NOT SYLVITE_OPENCL_INCLUDE_DIR)
  message(FATAL_ERROR "The OpenCL back end needs Khronos's headers. Install opencl-c-headers "
                      "(opencl-headers on Fedora), or leave opencl out of SYLVITE_BACKENDS.")
endif()

# A folder with these headers alone, so that a cross build does not see the rest of /usr/include.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/khronos)
file(CREATE_LINK ${SYLVITE_OPENCL_INCLUDE_DIR}/CL ${PROJECT_BINARY_DIR}/khronos/CL SYMBOLIC)
add_library(sylvite_opencl_headers INTERFACE)
target_include_directories(sylvite_opencl_headers SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/khronos)
