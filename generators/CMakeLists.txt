# Generators run on the build machine, so a cross build takes them from a native one.
if(SYLVITE_HOST_BUILD OR CMAKE_CROSSCOMPILING)
  include(${PROJECT_SOURCE_DIR}/cmake/HostGenerators.cmake)
  return()
endif()

# Generators spend their time inside libHalide, so optimising them only slows the build.
add_compile_options(-O0)

add_library(sylvite_generator_common STATIC common/kernel_source.cpp common/lowering.cpp)
target_include_directories(sylvite_generator_common PUBLIC
                           ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/runtime/include)
target_link_libraries(sylvite_generator_common PUBLIC Halide::Halide)
target_precompile_headers(sylvite_generator_common PRIVATE <Halide.h>)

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
  # Kernels depend on this copy, so an edit that leaves the program as it was regenerates none.
  set(copy ${PROJECT_BINARY_DIR}/generators/${op}_generator.last)
  add_custom_command(
    TARGET ${op}_generator POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:${op}_generator> ${copy}
    BYPRODUCTS ${copy}
    VERBATIM)
  foreach(part algorithm schedule generator)
    # As position-independent code like the header's, which an executable's is not by default.
    set_target_properties(${op}_${part} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_compile_options(${op}_${part} PRIVATE -fPIC)
    target_precompile_headers(${op}_${part} REUSE_FROM sylvite_generator_common)
  endforeach()
endfunction()

add_custom_target(sylvite_generators)
foreach(op IN LISTS SYLVITE_OPERATORS)
  sylvite_add_generator(${op})
  add_dependencies(sylvite_generators ${op}_generator)
endforeach()
