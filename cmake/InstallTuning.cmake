# The component `tuning`: the tuner, the generators, and all that sylvite_add_operator needs. It holds
# Halide's library too, so that it works with nothing else installed.
set(tools libexec/sylvite)
set(as_tuning COMPONENT tuning EXCLUDE_FROM_ALL)

install(TARGETS sylvite-tune DESTINATION bin ${as_tuning})
list(TRANSFORM SYLVITE_OPERATORS APPEND _generator OUTPUT_VARIABLE generators)
install(TARGETS ${generators} sylvite_generator_main sylvite_primitives sylvite_compiler
        DESTINATION ${tools} ${as_tuning})
foreach(file halide_hooks.o halide_runtime.o pack_entry.o pack_exports.map)
  install(FILES ${PROJECT_BINARY_DIR}/generators/${file} DESTINATION ${tools} ${as_tuning})
endforeach()
if(SYLVITE_COMPRESS)
  install(FILES ${SYLVITE_ZSTD_LIBRARY} DESTINATION ${tools} ${as_tuning})
endif()

install(FILES $<TARGET_FILE:Halide::Halide> RENAME $<TARGET_SONAME_FILE_NAME:Halide::Halide>
        DESTINATION ${tools} ${as_tuning})
cmake_path(SET halide NORMALIZE ${Halide_DIR}/../../..)
install(FILES ${halide}/include/Halide.h ${halide}/include/HalideRuntime.h
        DESTINATION ${tools}/sdk ${as_tuning})
file(GLOB licence ${halide}/share/doc/Halide/LICENSE.txt)
install(FILES ${licence} RENAME LICENSE-Halide.txt TYPE DOC ${as_tuning})

# sdk/ has the layout of these sources, so the same includes and CMake files work there.
install(DIRECTORY generators/compiler generators/primitives generators/shared generators/planner
        DESTINATION ${tools}/sdk/generators ${as_tuning} FILES_MATCHING PATTERN *.h PATTERN *.py
        PATTERN __pycache__ EXCLUDE PATTERN passes EXCLUDE)
install(DIRECTORY schedules/common DESTINATION ${tools}/sdk/schedules ${as_tuning})
install(DIRECTORY runtime/include/sylvite/sdk DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/sylvite
        ${as_tuning})
configure_file(cmake/sylvite-tuning.cmake.in sylvite-tuning.cmake @ONLY)
install(FILES cmake/AddOperator.cmake cmake/Operator.cmake cmake/Planner.cmake cmake/Targets.cmake
              ${PROJECT_BINARY_DIR}/sylvite-tuning.cmake
        DESTINATION ${tools}/sdk/cmake ${as_tuning})
