# The library with its internals showing, for the tests and the tuner.
file(GLOB sources CONFIGURE_DEPENDS core/*.cpp backends/*.cpp)
add_library(sylvite_internal STATIC)
if(opencl IN_LIST SYLVITE_BACKENDS)
  include(${PROJECT_SOURCE_DIR}/cmake/OpenClHeaders.cmake)
  target_link_libraries(sylvite_internal PRIVATE sylvite_opencl_headers)
  list(FILTER sources EXCLUDE REGEX "/no_opencl.cpp$")
else()
  list(FILTER sources EXCLUDE REGEX "/opencl.cpp$")
endif()
target_sources(sylvite_internal PRIVATE ${sources})
target_include_directories(sylvite_internal PUBLIC ${PROJECT_SOURCE_DIR} include)
target_link_libraries(sylvite_internal PUBLIC Halide::Runtime Threads::Threads ${CMAKE_DL_LIBS}
                      PRIVATE sylvite_zstd)
target_compile_definitions(sylvite_internal PRIVATE SYLVITE_VERSION="${PROJECT_VERSION}")
# So that --gc-sections can drop an operator whose file also holds shared inline functions.
target_compile_options(sylvite_internal PRIVATE -ffunction-sections)
# GCC's unique symbols cannot be made local below.
target_compile_options(sylvite_internal PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)

# Halide's runtime, for its allocator and messages. halide_hooks.cpp replaces its weak functions.
add_custom_command(
  OUTPUT halide_runtime.o
  COMMAND Halide::GenRT -r halide_runtime -e object -o . target=${SYLVITE_HOST_TARGET}
  VERBATIM)
target_sources(sylvite_internal PRIVATE halide_hooks.cpp halide_runtime.o)

foreach(op IN LISTS SYLVITE_OPERATORS)
  sylvite_add_kernels(${op})
endforeach()
target_sources(sylvite_internal PRIVATE ${PROJECT_BINARY_DIR}/kernels/catalogs.cpp)

include(${PROJECT_SOURCE_DIR}/cmake/Libraries.cmake)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)

# Every operator for Metal, in Halide's own ABI.
set(metal ${PROJECT_BINARY_DIR}/metal)
sylvite_emit_runtime(Halide::GenRT arm-64-osx-metal ${metal})
add_custom_target(sylvite_metal DEPENDS ${metal}/halide_runtime.a)
foreach(op IN LISTS SYLVITE_OPERATORS)
  sylvite_emit(${op}_metal OPERATOR ${op} TARGET arm-64-osx-metal-no_runtime FOLDER ${metal}
               VARIANTS "${SYLVITE_VARIANTS}" OPTIONAL)
  add_dependencies(sylvite_metal ${op}_metal)
endforeach()
