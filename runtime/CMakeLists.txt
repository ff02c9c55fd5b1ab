# The library with its internals showing, for the tests and the tuner.
file(GLOB sources CONFIGURE_DEPENDS core/*.cpp backends/*.cpp)
add_library(sylvite_internal STATIC ${sources})
target_include_directories(sylvite_internal PUBLIC ${PROJECT_SOURCE_DIR} include)
target_link_libraries(sylvite_internal PUBLIC Halide::Runtime Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(sylvite_internal PRIVATE SYLVITE_VERSION="${PROJECT_VERSION}")
# GCC's unique symbols cannot be made local below.
target_compile_options(sylvite_internal PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)

# Halide's runtime, for its thread pool and messages. The hooks must replace its weak functions
# wherever it is linked, so the two are one object.
add_library(sylvite_hooks OBJECT halide_hooks.cpp)
target_include_directories(sylvite_hooks PRIVATE ${PROJECT_SOURCE_DIR} include)
target_link_libraries(sylvite_hooks PRIVATE Halide::Runtime)
target_compile_options(sylvite_hooks PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
add_custom_command(
  OUTPUT hooked_runtime.o
  COMMAND Halide::GenRT -r halide_runtime -e object -o . target=${SYLVITE_HOST_TARGET}
  COMMAND ${CMAKE_LINKER} -r $<TARGET_OBJECTS:sylvite_hooks> halide_runtime.o -o hooked_runtime.o
  DEPENDS sylvite_hooks $<TARGET_OBJECTS:sylvite_hooks>
  VERBATIM)
target_sources(sylvite_internal PRIVATE hooked_runtime.o)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/metal)
add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/metal/halide_runtime.a
  COMMAND Halide::GenRT -r halide_runtime -e static_library,c_header -o ${PROJECT_BINARY_DIR}/metal
          target=${SYLVITE_METAL_TARGET}
  VERBATIM)
add_custom_target(sylvite_metal DEPENDS ${PROJECT_BINARY_DIR}/metal/halide_runtime.a)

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

# libsylvite.a is one object in which only the C API is global, so that it can sit beside a
# program's own Halide pipelines.
add_custom_command(
  OUTPUT sylvite.o
  COMMAND ${CMAKE_LINKER} -r --force-group-allocation --whole-archive
          $<TARGET_FILE:sylvite_internal> -o sylvite.o
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=!sylvite_buffer_origin
          --keep-global-symbol=sylvite_* sylvite.o
  DEPENDS sylvite_internal
  VERBATIM)
add_library(sylvite STATIC sylvite.o)
add_library(sylvite::sylvite ALIAS sylvite)
set_target_properties(sylvite PROPERTIES
                      LINKER_LANGUAGE CXX ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_include_directories(sylvite INTERFACE include)
target_link_libraries(sylvite INTERFACE stdc++ m Threads::Threads ${CMAKE_DL_LIBS})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
