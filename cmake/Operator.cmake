# From an operator's folders to its generator, its kernels and their table.

# Links generator -> schedule -> algorithm -> Halide, and no other way.
function(sylvite_add_generator op)
  file(GLOB algorithm CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/generators/${op}/*.cpp)
  file(GLOB schedule CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/schedules/${op}/*.cpp)
  set(generator ${PROJECT_SOURCE_DIR}/generators/${op}/generator.cpp)
  list(REMOVE_ITEM algorithm ${generator})

  add_library(${op}_algorithm STATIC ${algorithm})
  target_link_libraries(${op}_algorithm PUBLIC sylvite_generator_common)
  add_library(${op}_schedule STATIC ${schedule})
  target_link_libraries(${op}_schedule PUBLIC ${op}_algorithm)
  add_executable(${op}_generator ${generator})
  target_link_libraries(${op}_generator PRIVATE ${op}_schedule Halide::Generator)
  set_target_properties(${op}_generator PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/generators)
  foreach(part algorithm schedule generator)
    # As position-independent code like the header's, which an executable's is not by default.
    set_target_properties(${op}_${part} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_compile_options(${op}_${part} PRIVATE -fPIC)
    target_precompile_headers(${op}_${part} REUSE_FROM sylvite_generator_common)
  endforeach()
endfunction()

# Compiles one variant into the C function `symbol`, and appends to the caller's `objects` and
# `declarations`.
function(sylvite_compile_kernel symbol op variant backend level knobs)
  set(folder ${PROJECT_BINARY_DIR}/kernels/${op})
  sylvite_target_arguments(arguments ${backend} "${level}")
  if(knobs)
    list(APPEND arguments knobs=${knobs})
  endif()
  set(emit object)
  if(NOT backend STREQUAL "cpu")
    set(emit object,device_code)
  endif()
  add_custom_command(
    OUTPUT ${folder}/${symbol}.o
    COMMAND ${op}_generator -g ${${variant}_generator} -f ${symbol} -e ${emit} -o ${folder}
            ${arguments} spec=${${variant}_spec}
    DEPENDS ${op}_generator
    COMMENT "Generating ${symbol}"
    VERBATIM)
  set(objects ${objects} ${folder}/${symbol}.o PARENT_SCOPE)
  set(declarations "${declarations}int ${symbol}_argv(void**);
const halide_filter_metadata_t* ${symbol}_metadata();\n" PARENT_SCOPE)
endfunction()

# Emits <variant>.a, .h and the shader source for callers of Halide's own ABI, and appends to the
# caller's `metal_libraries`.
function(sylvite_emit_metal op variant)
  set(folder ${PROJECT_BINARY_DIR}/metal)
  add_custom_command(
    OUTPUT ${folder}/${variant}.a
    COMMAND ${op}_generator -g ${${variant}_generator} -f ${variant} -o ${folder}
            -e static_library,c_header,device_code target=${SYLVITE_METAL_TARGET}-no_runtime
            spec=${${variant}_spec}
    DEPENDS ${op}_generator
    COMMENT "Generating ${variant} for Metal"
    VERBATIM)
  set(metal_libraries ${metal_libraries} ${folder}/${variant}.a PARENT_SCOPE)
endfunction()

# Builds the variants of the manifest, and adds them and the driver to sylvite_internal.
function(sylvite_add_kernels op)
  sylvite_read_manifest(variants ${op})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/kernels/${op} ${PROJECT_BINARY_DIR}/metal)
  foreach(result objects declarations rows metal_libraries)
    set(${result} "")
  endforeach()

  foreach(variant IN LISTS variants)
    foreach(backend IN LISTS ${variant}_backends)
      if(backend STREQUAL "metal")
        sylvite_emit_metal(${op} ${variant})
      endif()
      if(NOT backend IN_LIST SYLVITE_BACKENDS)
        continue()
      endif()
      # Older CPUs get the generic variants alone.
      set(levels ${backend})
      if(backend STREQUAL "cpu" AND ${variant}_generic)
        set(levels ${SYLVITE_CPU_LEVELS})
      elseif(backend STREQUAL "cpu")
        list(GET SYLVITE_CPU_LEVELS 0 levels)
      endif()
      string(TOUPPER "SYLVITE_${backend}" enumerator)
      foreach(level IN LISTS levels)
        string(MAKE_C_IDENTIFIER "${variant}_${level}" symbol)
        if(NOT backend STREQUAL "cpu")
          set(level "")
        endif()
        sylvite_compile_kernel(${symbol} ${op} ${variant} ${backend} "${level}" "")
        set(row "\"${variant}\", \"${${variant}_spec}\", ${enumerator}, \"${level}\"")
        string(APPEND rows "      {${row}, \"\", ${symbol}_argv, ${symbol}_metadata, {}},\n")
        sylvite_add_tuned_kernels(${symbol} "${row}" ${op} ${variant} ${backend} "${level}")
      endforeach()
    endforeach()
  endforeach()

  set(catalog ${PROJECT_BINARY_DIR}/kernels/${op}/catalog.cpp)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/catalog.cpp.in ${catalog} @ONLY)
  file(GLOB driver CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/ops/${op}/*.cpp)
  target_sources(sylvite_internal PRIVATE ${driver} ${catalog} ${objects})
  add_custom_target(${op}_metal DEPENDS ${metal_libraries})
  add_dependencies(sylvite_metal ${op}_metal)
endfunction()
