find_package(benchmark REQUIRED)
find_package(CUDAToolkit QUIET)

add_executable(sylvite-bench main.cpp harness.cpp workloads.cpp)
target_link_libraries(sylvite-bench PRIVATE sylvite_check benchmark::benchmark)

foreach(op IN LISTS SYLVITE_OPERATORS)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/operators/${op}.cpp)
    target_sources(sylvite-bench PRIVATE operators/${op}.cpp)
  endif()
endforeach()

if("jpeg" IN_LIST SYLVITE_OPERATORS AND TARGET CUDA::nvjpeg)
  target_sources(sylvite-bench PRIVATE peers/nvjpeg.cpp)
  target_link_libraries(sylvite-bench PRIVATE CUDA::nvjpeg CUDA::cudart_static)
endif()
if("sort" IN_LIST SYLVITE_OPERATORS)
  include(peers/sort.cmake)
endif()

add_subdirectory(autoschedulers EXCLUDE_FROM_ALL)
