# Generated functions in Halide's own ABI; docs/targets.md describes sylvite_emit.

if(POLICY CMP0174)
  cmake_policy(SET CMP0174 NEW)  # A keyword's value may be empty.
endif()

# Halide's imported targets are not visible to a project that adds sylvite as a subdirectory.
add_library(sylvite_halide_headers INTERFACE)
target_link_libraries(sylvite_halide_headers INTERFACE
                      Halide::Runtime Threads::Threads ${CMAKE_DL_LIBS})

function(sylvite_emit_runtime generator target folder)
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(
    OUTPUT ${folder}/halide_runtime.a
    COMMAND ${generator} -r halide_runtime -e static_library -o ${folder} target=${target}
    VERBATIM)
endfunction()

# Sets `out` to the generator's argument for the first fresh record of the variant, or to nothing.
function(sylvite_emitted_knobs out index op variant backend workload)
  set(${out} "" PARENT_SCOPE)
  get_property(ids GLOBAL PROPERTY ${index}_${variant}_${backend})
  foreach(id IN LISTS ids)
    get_property(record GLOBAL PROPERTY sylvite_record_${id})
    get_property(file GLOBAL PROPERTY sylvite_record_${id}_file)
    sylvite_tuning_field(tuned_for "${file}" "${record}" STRING workload)
    if(NOT workload STREQUAL "" AND NOT workload STREQUAL tuned_for)
      continue()
    endif()
    sylvite_staleness(stale "${file}" "${record}" ${op} ${variant} ${backend})
    if(stale)
      message(WARNING "Stale tuning of ${variant} in ${file}: ${stale}")
      continue()
    endif()
    sylvite_changed_knobs(knobs "${file}" "${record}")
    list(JOIN knobs "," knobs)
    message(STATUS "${variant} is tuned for workload ${tuned_for}: [${knobs}]")
    set(${out} knobs=${knobs} PARENT_SCOPE)
    return()
  endforeach()
endfunction()

function(sylvite_emit name)
  cmake_parse_arguments(PARSE_ARGV 1 emit OPTIONAL
                        "OPERATOR;TARGET;VARIANTS;TUNING;WORKLOAD;FOLDER" "")
  set(op ${emit_OPERATOR})
  if(NOT op OR NOT emit_TARGET OR emit_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: sylvite_emit(NAME OPERATOR op TARGET halide-target "
                        "[VARIANTS regex] [TUNING file] [WORKLOAD name] [FOLDER dir] [OPTIONAL])")
  elseif(NOT TARGET ${op}_generator)
    message(FATAL_ERROR "sylvite_emit: '${op}' is not among SYLVITE_OPERATORS")
  elseif(emit_TARGET MATCHES "-(vulkan|webgpu|d3d12compute|hvx)")
    message(FATAL_ERROR "sylvite_emit: sylvite has no schedules for ${CMAKE_MATCH_1}")
  endif()
  set(folder ${name})
  if(emit_FOLDER)
    set(folder ${emit_FOLDER})
  endif()
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  file(MAKE_DIRECTORY ${folder})
  if(emit_TUNING)
    cmake_path(ABSOLUTE_PATH emit_TUNING)
    sylvite_read_tuning_file(sylvite_tunings_of_${name} "${emit_TUNING}")
  endif()

  set(backend cpu)
  set(outputs static_library,c_header)
  set(target ${emit_TARGET})
  if(target MATCHES "-(cuda|opencl|metal)")
    set(backend ${CMAKE_MATCH_1})
    string(APPEND outputs ,device_code)
  endif()
  if(backend STREQUAL "cuda" AND NOT target MATCHES "cuda_capability")
    string(APPEND target -cuda_capability_75)  # Halide's default is sm_20.
  elseif(backend STREQUAL "opencl")
    string(APPEND target -cl_doubles)
  endif()
  set(runtime "")
  if(NOT target MATCHES "no_runtime")
    set(runtime ${folder}/halide_runtime.a)
    sylvite_emit_runtime(${op}_generator ${target} ${folder})
    string(REPLACE "," "-no_runtime," target "${target}-no_runtime")
  endif()

  # What the readers of manifests and tunings go by.
  set(PROJECT_SOURCE_DIR ${sylvite_SOURCE_DIR})
  set(SYLVITE_VARIANTS "${emit_VARIANTS}")
  sylvite_read_manifest(variants ${op})
  set(libraries "")
  set(tuned FALSE)
  foreach(variant IN LISTS variants)
    if(NOT backend IN_LIST ${variant}_backends)
      continue()
    endif()
    sylvite_emitted_knobs(knobs sylvite_tunings_of_${name} ${op} ${variant} ${backend}
                          "${emit_WORKLOAD}")
    if(knobs)
      set(tuned TRUE)
    endif()
    add_custom_command(
      OUTPUT ${folder}/${variant}.a ${folder}/${variant}.h
      COMMAND ${op}_generator -g ${${variant}_generator} -f ${variant} -o ${folder} -e ${outputs}
              target=${target} spec=${${variant}_spec} ${knobs}
      DEPENDS $<TARGET_FILE:${op}_generator>.last
      COMMENT "Generating ${variant} for ${emit_TARGET}"
      VERBATIM)
    list(APPEND libraries ${folder}/${variant}.a)
  endforeach()
  if(NOT libraries AND NOT emit_OPTIONAL)
    message(FATAL_ERROR "sylvite_emit: no ${backend} variant of ${op} matches '${emit_VARIANTS}'")
  elseif(emit_TUNING AND NOT tuned)
    message(WARNING "${emit_TUNING} has no record to use here, so the schedules are the defaults")
  endif()

  add_library(${name} INTERFACE EXCLUDE_FROM_ALL ${libraries} ${runtime})
  target_include_directories(${name} INTERFACE ${folder})
  target_link_libraries(${name} INTERFACE ${libraries} ${runtime} sylvite_halide_headers)
endfunction()
