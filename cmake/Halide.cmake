# Finds Halide's C++ library. Only a build under pip ever downloads it.
include(${CMAKE_CURRENT_LIST_DIR}/HalideWheel.cmake)

if(SKBUILD)
  # The wheel's forwarding config looks outside pip's build environment.
  find_path(Halide_ROOT include/Halide.h PATH_SUFFIXES halide)
endif()
# The wheel keeps its package under lib64, which CMake skips on Debian.
set_property(GLOBAL PROPERTY FIND_LIBRARY_USE_LIB64_PATHS TRUE)
block(SCOPE_FOR VARIABLES PROPAGATE Halide_VERSION)
  # In a cross build too, this is the build machine's Halide.
  set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE NEVER)
  find_package(Halide 21 QUIET)
  if(SKBUILD AND NOT Halide_FOUND)
    # pyproject.toml asks pip for Halide only where pip can install it.
    sylvite_unpack_halide_wheel("${Python_EXECUTABLE}" "${PROJECT_BINARY_DIR}/halide-wheel")
    set(Halide_ROOT "${PROJECT_BINARY_DIR}/halide-wheel/halide")
    find_package(Halide 21 QUIET)
  endif()
  if(NOT Halide_FOUND)
    message(FATAL_ERROR "Halide 21 was not found. ${Halide_NOT_FOUND_MESSAGE}\n"
                        "${SYLVITE_HALIDE_ADVICE}")
  endif()
endblock()
