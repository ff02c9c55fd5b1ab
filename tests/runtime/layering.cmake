# Keeps scheduling out of the algorithms, and the includes running one way.
cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../..)

# Fails on each line that matches, in the sources that do not match `exempt`. Each further argument
# is a folder, or a pattern for files that ends in `.*`.
function(forbid what pattern exempt)
  list(TRANSFORM ARGN PREPEND ${root})
  list(TRANSFORM ARGN REPLACE "^(.*[^*])$" "\\1/*.h;\\1/*.hpp;\\1/*.cpp")
  file(GLOB_RECURSE sources RELATIVE ${root} ${ARGN})
  list(FILTER sources EXCLUDE REGEX "${exempt}")
  if(NOT sources)
    message(FATAL_ERROR "no sources to check for ${what}")
  endif()
  foreach(source IN LISTS sources)
    file(STRINGS ${root}${source} lines REGEX "${pattern}")
    if(lines)
      message(SEND_ERROR "${source} has ${what}: ${lines}")
    endif()
  endforeach()
endfunction()

set(directives
    "compute_[a-z]+" "store_[a-z]+" "hoist_storage[a-z_]*" "(align|bound|fold|reorder)_storage"
    split fuse tile reorder rename serial parallel vectorize unroll "gpu[a-z_]*" "specialize[a-z_]*"
    bound "bound_extent" "align_(bounds|extent)" "[a-z_]*partition[a-z_]*" prefetch atomic rfactor
    allow_race_conditions async ring_buffer memoize in clone_in unscheduled)
list(JOIN directives "|" directives)
# Primitives own their storage, so they schedule it. An operator's folder has no such right.
file(GLOB operators RELATIVE ${root} ${root}generators/*/variants.json)
list(TRANSFORM operators REPLACE "/variants.json" "")
forbid("a scheduling directive" "(\\.|->)(${directives})\\(" "^$" ${operators})

set(include "^#include [\"<]")
forbid("an include of a schedule" "${include}schedules/" "generator.cpp$" generators)
set(operator_header "${include}generators/[a-z0-9_]+/(spec|algorithm|decomposition)")
forbid("an include of an operator" "${operator_header}" "^$"
       generators/primitives generators/compiler generators/shared)
# A formula knows nothing of its target, nor of the fast form that is derived from it.
list(TRANSFORM operators APPEND "/algorithm.*" OUTPUT_VARIABLE formulas)
forbid("an include of the machine or a decomposition" "${include}.*/(machine|decomposition)\\.h"
       "^$" ${formulas})
# Primitives bring in machine.h too, so the names are checked as well.
forbid("a use of its target" "^[^/]*(Machine|Target)" "^$" ${formulas})
forbid("an include of a later layer" "${include}generators/primitives/" "^$"
       generators/compiler generators/shared)
forbid("an include of Halide" "${include}(Halide|generators/compiler/)" "^$" generators/shared)
forbid("an include of a later layer" "${include}(runtime|autotune|apps|tests)/" "^$"
       generators schedules)
forbid("an include of a later layer" "${include}(autotune|apps|tests)/" "^$" runtime)
forbid("an include of the checker" "${include}runtime/check/" "^runtime/check/" runtime)
forbid("an include of the tuner" "${include}autotune/" "^tests/(autotune|fuzz)/" apps tests)
forbid("an include of a program or a test" "${include}(apps|tests)/" "^$" autotune)
forbid("an include of Halide's compiler" "${include}Halide\\.h" "^$" runtime)
forbid("an include of Halide" "${include}Halide" "^$" runtime/include)
forbid("a use of Halide's internals" "Internal::" "^$" ${operators} generators/primitives schedules)
