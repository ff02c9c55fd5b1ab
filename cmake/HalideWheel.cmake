# Unpacks Halide's wheel for a Python that cannot install it. We use only the C++ library inside,
# which needs no Python, so the wheel for another version serves.
#
# As a script: cmake -DPYTHON=<interpreter> -DFOLDER=<folder> -P HalideWheel.cmake

string(CONCAT SYLVITE_HALIDE_ADVICE
       "Install Halide 21's C++ library, from a package or built from its source "
       "(https://halide-lang.org). Then set the environment variable Halide_ROOT to the folder "
       "that holds its include/Halide.h, and try again.")

# Leaves the library in `folder`/halide, and does nothing if it is there already.
function(sylvite_unpack_halide_wheel python folder)
  file(STRINGS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../requirements/build.txt line REGEX "^halide==")
  string(REGEX MATCH "halide==([0-9.]+)" requirement "${line}")
  if(EXISTS "${folder}/halide-${CMAKE_MATCH_1}.dist-info"
     AND EXISTS "${folder}/halide/include/Halide.h")
    return()
  endif()
  message(STATUS "Unpacking the wheel of ${requirement} into ${folder}")
  execute_process(
    COMMAND "${python}" -m pip install --quiet --disable-pip-version-check --no-compile --no-deps
            --only-binary=:all: --implementation cp --python-version 3.13 --abi cp313
            --upgrade --target "${folder}" ${requirement}
    RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "pip could not get a wheel of ${requirement} for this machine; its reason "
                        "is above. Some systems, such as Arm Linux, have none.\n"
                        "${SYLVITE_HALIDE_ADVICE}")
  endif()
endfunction()

if(CMAKE_SCRIPT_MODE_FILE STREQUAL CMAKE_CURRENT_LIST_FILE)
  sylvite_unpack_halide_wheel("${PYTHON}" "${FOLDER}")
endif()
