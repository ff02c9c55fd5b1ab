# The library with its internals showing, for the tests and the tuner.
file(GLOB sources CONFIGURE_DEPENDS core/*.cpp backends/*.cpp)
add_library(sylvite_internal STATIC ${sources})
target_include_directories(sylvite_internal PUBLIC ${PROJECT_SOURCE_DIR} include)
target_link_libraries(sylvite_internal PUBLIC Halide::Runtime Threads::Threads ${CMAKE_DL_LIBS})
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
  string(APPEND catalog_declarations "const Catalog& ${op}_catalog();\n")
  string(APPEND catalog_addresses "&${op}_catalog(), ")
endforeach()
string(TOUPPER "${SYLVITE_BACKENDS}" built_backends)
list(TRANSFORM built_backends PREPEND "backend == SYLVITE_")
list(JOIN built_backends " || " built_backends)
configure_file(${PROJECT_SOURCE_DIR}/cmake/catalogs.cpp.in catalogs.cpp @ONLY)
target_sources(sylvite_internal PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/catalogs.cpp)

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
