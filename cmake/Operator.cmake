# From an operator's planned generator runs to its kernels, their table and its driver.

# The planner's functions.cmake calls this for each generated function of `op`, and it appends to
# the caller's `objects`. `default` is empty unless the knobs are a tuning's.
function(sylvite_generate symbol generator spec knobs backend level default)
  sylvite_kernel_folder(folder ${symbol})
  set(objects ${objects} ${folder}/${symbol}.o PARENT_SCOPE)
  if(NOT folder STREQUAL "${PROJECT_BINARY_DIR}/kernels/${op}")
    return()
  endif()
  sylvite_target_arguments(arguments ${backend} "${level}")
  if(SYLVITE_COMPRESS)
    list(APPEND arguments compress=true)
  endif()
  set(command $<TARGET_FILE:${op}_generator> -g ${generator} -f ${symbol} -e object -o ${folder}
              ${arguments} spec=${spec} side_files=${folder}/${symbol})
  # A generator makes millions of small allocations, and these settings save it a fifth of its time.
  list(PREPEND command env
       GLIBC_TUNABLES=glibc.malloc.tcache_count=20000:glibc.malloc.top_pad=67108864:glibc.malloc.hugetlb=1)
  set(inputs $<TARGET_FILE:${op}_generator>.last)
  if(default)
    sylvite_kernel_folder(default_folder ${default})
    set(empty $<TARGET_OBJECTS:sylvite_empty>)
    list(PREPEND command ${SYLVITE_PLANNER} tuned --knobs=${knobs}
         --library ${folder}/${symbol} ${default_folder}/${default} ${empty} --)
    list(APPEND inputs ${default_folder}/${default}.o sylvite_empty ${empty})
  elseif(knobs)
    list(APPEND command knobs=${knobs})
  endif()
  add_custom_command(OUTPUT ${folder}/${symbol}.o COMMAND ${command} DEPENDS ${inputs}
                     COMMENT "Generating ${symbol}" VERBATIM)
endfunction()

# Sets `out` to the folder of the function's files: SYLVITE_HOST_BUILD's if they are there already.
function(sylvite_kernel_folder out symbol)
  set(${out} ${PROJECT_BINARY_DIR}/kernels/${op} PARENT_SCOPE)
  if(SYLVITE_HOST_BUILD AND NOT CMAKE_CROSSCOMPILING
     AND EXISTS ${SYLVITE_HOST_BUILD}/kernels/${op}/${symbol}.facts)
    set(${out} ${SYLVITE_HOST_BUILD}/kernels/${op} PARENT_SCOPE)
  endif()
endfunction()

# Writes generated/<op>_arguments.h, whose classes a driver launches the operator's kernels with.
function(sylvite_add_arguments op)
  set(header ${PROJECT_BINARY_DIR}/generated/${op}_arguments.h)
  add_custom_command(
    OUTPUT ${header}
    COMMAND ${SYLVITE_PLANNER} arguments ${op} $<TARGET_FILE:${op}_generator> ${header}
    DEPENDS $<TARGET_FILE:${op}_generator>.last ${sylvite_root}/generators/${op}/variants.json
            ${sylvite_planner_sources}
    VERBATIM)
  add_custom_target(${op}_arguments DEPENDS ${header})
endfunction()

# Adds the operator's kernels, their table and its driver to sylvite_internal.
function(sylvite_add_kernels op)
  if(NOT TARGET sylvite_empty)
    # This object stands for a tuning that needs no code of its own, which only the build can tell.
    file(CONFIGURE OUTPUT empty.c CONTENT "typedef int empty;\n")
    add_library(sylvite_empty OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.c)
  endif()
  set(kernels ${PROJECT_BINARY_DIR}/kernels)
  set(objects "")
  include(${kernels}/${op}/functions.cmake)

  set(folders ${kernels})
  if(SYLVITE_HOST_BUILD AND NOT CMAKE_CROSSCOMPILING)
    list(APPEND folders ${SYLVITE_HOST_BUILD}/kernels)
  endif()
  add_custom_command(
    OUTPUT ${kernels}/${op}/catalog.cpp
    COMMAND ${SYLVITE_PLANNER} catalog ${op} $<TARGET_FILE:${op}_generator> ${folders}
    DEPENDS ${objects} $<TARGET_FILE:${op}_generator>.last ${kernels}/options.json
            ${sylvite_root}/generators/${op}/variants.json ${sylvite_tuning_files}
            ${sylvite_planner_sources}
    VERBATIM)

  file(GLOB driver CONFIGURE_DEPENDS ${sylvite_root}/runtime/ops/${op}/*.cpp)
  target_sources(sylvite_internal PRIVATE ${driver} ${kernels}/${op}/catalog.cpp ${objects})
  target_include_directories(sylvite_internal PUBLIC ${PROJECT_BINARY_DIR})
  add_dependencies(sylvite_internal ${op}_arguments)
endfunction()
