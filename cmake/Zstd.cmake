# The generators compress each GPU kernel's source with zstd. The part of zstd that unpacks it is
# linked into libsylvite, so a user's program needs no further library.
find_path(SYLVITE_ZSTD_INCLUDE_DIR zstd.h)
find_library(SYLVITE_ZSTD_LIBRARY libzstd.a)

add_library(sylvite_zstd INTERFACE)
if(SYLVITE_ZSTD_INCLUDE_DIR AND SYLVITE_ZSTD_LIBRARY AND NOT CMAKE_CROSSCOMPILING)
  set(SYLVITE_COMPRESS ON)
  target_compile_definitions(sylvite_zstd INTERFACE SYLVITE_HAS_ZSTD)
  target_include_directories(sylvite_zstd INTERFACE ${SYLVITE_ZSTD_INCLUDE_DIR})
  target_link_libraries(sylvite_zstd INTERFACE ${SYLVITE_ZSTD_LIBRARY})
else()
  set(SYLVITE_COMPRESS OFF)
  message(STATUS "There is no libzstd.a for this target, so libsylvite's kernels are not compressed")
endif()
