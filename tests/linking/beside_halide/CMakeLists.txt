# A user's project with a Halide pipeline of its own: as a program, and as a plug-in of one.
cmake_minimum_required(VERSION 3.16)
project(beside_halide C)
find_package(sylvite REQUIRED)

add_executable(program both.c)
add_library(plugin MODULE both.c)
foreach(target program plugin)
  target_link_libraries(${target} PRIVATE ${FLAVOUR} ${OWN_PIPELINE} ${CMAKE_DL_LIBS} pthread m)
endforeach()
