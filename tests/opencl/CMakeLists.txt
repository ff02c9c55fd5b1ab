if(NOT SYLVITE_APPS OR NOT "opencl" IN_LIST SYLVITE_BACKENDS OR SYLVITE_VARIANTS
   OR CMAKE_CROSSCOMPILING OR APPLE)
  return()
endif()

find_package(OpenCL REQUIRED)
add_library(lesser-device MODULE lesser_device.cpp)
target_include_directories(lesser-device PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_options(lesser-device PRIVATE -O0)

sylvite_add_pytest(opencl SYLVITE_BUILD=${PROJECT_BINARY_DIR}
                   SYLVITE_HOST_BUILD=${SYLVITE_HOST_BUILD})
if(TEST opencl)
  # It is among the longest, so it starts first.
  set_tests_properties(opencl PROPERTIES COST 300)
endif()
