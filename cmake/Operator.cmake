# From an operator's manifest and generator to its kernels and their table.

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
  if(SYLVITE_HOST_BUILD AND NOT CMAKE_CROSSCOMPILING
     AND EXISTS ${SYLVITE_HOST_BUILD}/kernels/${op}/${symbol}.o)
    set(folder ${SYLVITE_HOST_BUILD}/kernels/${op})
  else()
    add_custom_command(
      OUTPUT ${folder}/${symbol}.o
      COMMAND ${op}_generator -g ${${variant}_generator} -f ${symbol} -e ${emit} -o ${folder}
              ${arguments} spec=${${variant}_spec}
      DEPENDS $<TARGET_FILE:${op}_generator>.last
      COMMENT "Generating ${symbol}"
      VERBATIM)
  endif()
  set(objects ${objects} ${folder}/${symbol}.o PARENT_SCOPE)
  set(declarations "${declarations}int ${symbol}_argv(void**);
const halide_filter_metadata_t* ${symbol}_metadata();\n" PARENT_SCOPE)
endfunction()

# Builds the variants of the manifest, and adds them and the driver to sylvite_internal.
function(sylvite_add_kernels op)
  sylvite_read_manifest(variants ${op})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/kernels/${op})
  foreach(result objects declarations rows)
    set(${result} "")
  endforeach()

  foreach(variant IN LISTS variants)
    foreach(backend IN LISTS ${variant}_backends)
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
endfunction()
