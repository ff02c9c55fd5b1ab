# Runs generators/planner, which reads the manifests and the tuning files.

cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH sylvite_root)
if(NOT SYLVITE_PLANNER_PYTHON)
  # In a cross build too, this is the build machine's Python.
  find_program(SYLVITE_PLANNER_PYTHON NAMES python3 python REQUIRED NO_CMAKE_FIND_ROOT_PATH)
endif()
file(GLOB sylvite_planner_sources ${sylvite_root}/generators/planner/*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sylvite_planner_sources})
# In the cache, because sylvite_emit is called from the project that adds sylvite.
set(SYLVITE_PLANNER ${CMAKE_COMMAND} -E env PYTHONPATH=${sylvite_root}
    ${SYLVITE_PLANNER_PYTHON} -S -B -m generators.planner CACHE INTERNAL "")

# Runs the planner now, and stops with its message if it fails. An argument may hold a list.
function(sylvite_plan)
  cmake_parse_arguments(PARSE_ARGV 0 plan "" "" "")
  execute_process(COMMAND ${SYLVITE_PLANNER} ${plan_UNPARSED_ARGUMENTS}
                  RESULT_VARIABLE status ERROR_VARIABLE error)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${error}")
  endif()
endfunction()

# Sets `out` to the planner's word for SYLVITE_FULL.
function(sylvite_full_choice out)
  set(${out} none PARENT_SCOPE)
  if(SYLVITE_FULL STREQUAL "sample")
    set(${out} sample PARENT_SCOPE)
  elseif(SYLVITE_FULL)
    set(${out} all PARENT_SCOPE)
  endif()
endfunction()

# Sets `out` to the tuning files of the folders given, in order. `option` is where the user named them.
function(sylvite_list_tuning_files out option)
  set(tuning_files "")
  foreach(folder IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH folder)
    if(NOT IS_DIRECTORY "${folder}")
      message(FATAL_ERROR "${option} names ${folder}, which is not a folder. "
                          "To build without your own tunings, leave ${option} empty")
    endif()
    string(REGEX REPLACE "([][*?])" "[\\1]" pattern "${folder}")
    file(GLOB files CONFIGURE_DEPENDS "${pattern}/*.json")
    list(APPEND tuning_files ${files})
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tuning_files})
  set(${out} ${tuning_files} PARENT_SCOPE)
endfunction()

# Plans libsylvite's kernels, and adds to SYLVITE_OPERATORS those that the listed ones need.
function(sylvite_plan_library)
  # The user's tunings go before the shipped ones.
  sylvite_list_tuning_files(tuning_files SYLVITE_TUNINGS ${SYLVITE_TUNINGS}
                            ${sylvite_root}/schedules/tuned)
  file(GLOB manifests CONFIGURE_DEPENDS ${sylvite_root}/generators/*/variants.json)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manifests})

  sylvite_full_choice(full)
  sylvite_plan(configure ${PROJECT_BINARY_DIR}/kernels "--operators=${SYLVITE_OPERATORS}"
               "--backends=${SYLVITE_BACKENDS}" "--cpu-levels=${SYLVITE_CPU_LEVELS}"
               "--tuning-files=${tuning_files}" "--variants=${SYLVITE_VARIANTS}" --full=${full}
               --halide=${Halide_VERSION})
  include(${PROJECT_BINARY_DIR}/kernels/operators.cmake)
  set(SYLVITE_OPERATORS ${SYLVITE_OPERATORS} PARENT_SCOPE)
  set(sylvite_tuning_files ${tuning_files} PARENT_SCOPE)
  set(sylvite_binary_dir ${PROJECT_BINARY_DIR} PARENT_SCOPE)
endfunction()
