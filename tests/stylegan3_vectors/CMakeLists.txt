if(NOT "filtered_lrelu" IN_LIST SYLVITE_OPERATORS OR NOT "bias_act" IN_LIST SYLVITE_OPERATORS
   OR NOT TARGET sylvite_io)
  return()
endif()

# A .npz file is a zip archive of .npy files. The tests skip where these are absent.
set(SYLVITE_SHARED ${PROJECT_SOURCE_DIR}/../shared CACHE PATH "Optional data for extra tests")
foreach(archive vectors/filter_ops.npz data/stylegan3_filters.npz)
  if(EXISTS ${SYLVITE_SHARED}/${archive})
    file(ARCHIVE_EXTRACT INPUT ${SYLVITE_SHARED}/${archive} DESTINATION arrays)
  endif()
endforeach()

find_package(nlohmann_json 3.11 REQUIRED)
sylvite_add_test(stylegan3_vectors_test sylvite_io nlohmann_json::nlohmann_json)
set_source_files_properties(vectors_test.cpp PROPERTIES
                            COMPILE_FLAGS "-O0 -DARRAYS=\\\"${CMAKE_CURRENT_BINARY_DIR}/arrays\\\""
                            SKIP_PRECOMPILE_HEADERS ON)
