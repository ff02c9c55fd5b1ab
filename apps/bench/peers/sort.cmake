# The sort's peers, each if it is installed.

set(SYLVITE_CUB_ARCHITECTURE sm_90 CACHE STRING
    "The GPU that the benchmark's CUB is compiled, and so tuned, for; empty to leave CUB out")
if(SYLVITE_CUB_ARCHITECTURE AND CUDAToolkit_NVCC_EXECUTABLE AND TARGET CUDA::cudart_static)
  add_custom_command(
    OUTPUT cub.o
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -std=c++17 -O2 -arch=${SYLVITE_CUB_ARCHITECTURE}
            -Xcompiler=-fPIC -I${PROJECT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/runtime/include
            -MD -MF cub.d -c ${CMAKE_CURRENT_LIST_DIR}/cub.cu -o cub.o
    DEPFILE cub.d
    VERBATIM)
  target_sources(sylvite-bench PRIVATE cub.o)
  target_link_libraries(sylvite-bench PRIVATE CUDA::cudart_static)
endif()

find_package(Boost CONFIG QUIET)
find_package(OpenCL QUIET)
if(TARGET Boost::headers AND OpenCL_FOUND)
  target_sources(sylvite-bench PRIVATE peers/boost_compute.cpp)
  target_link_libraries(sylvite-bench PRIVATE Boost::headers OpenCL::OpenCL)
endif()

find_library(HWY_LIBRARY hwy)
find_library(HWY_CONTRIB_LIBRARY hwy_contrib)
if(HWY_LIBRARY AND HWY_CONTRIB_LIBRARY)
  target_sources(sylvite-bench PRIVATE peers/vqsort.cpp)
  target_link_libraries(sylvite-bench PRIVATE ${HWY_CONTRIB_LIBRARY} ${HWY_LIBRARY})
endif()
