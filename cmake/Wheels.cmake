# cmake -DBUILD=FOLDER -DOUT=FOLDER -P cmake/Wheels.cmake
#
# Writes the wheels of sylvite and sylvite-tune from a finished build. Both come from one build, so
# that the library loads the tuner's packs. The build's Python must have requirements/wheel.txt.
cmake_minimum_required(VERSION 3.28)
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)
cmake_path(ABSOLUTE_PATH BUILD)
cmake_path(ABSOLUTE_PATH OUT)
file(STRINGS ${BUILD}/CMakeCache.txt python REGEX "^SYLVITE_WHEEL_PYTHON:")
string(REGEX REPLACE "^[^=]*=" "" python "${python}")
if(NOT python)
  message(FATAL_ERROR "${BUILD} was built without SYLVITE_PYTHON")
endif()

function(run)
  execute_process(COMMAND ${ARGN} OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(install_component component prefix)
  run(${CMAKE_COMMAND} --install ${BUILD} --strip --component ${component} --prefix ${prefix})
endfunction()

# Packages the folder as its pyproject.toml says, with what is there in place of a build.
function(write_wheel folder)
  file(COPY ${root}/LICENSE ${root}/CMakeLists.txt DESTINATION ${folder})
  run(${python} -m pip wheel ${folder} --wheel-dir ${OUT} --quiet --no-deps --no-build-isolation
      --disable-pip-version-check -Cwheel.cmake=false -Cwheel.platlib=true)
endfunction()

set(stage ${BUILD}/wheels)
file(REMOVE_RECURSE ${stage})

file(COPY ${root}/pyproject.toml DESTINATION ${stage}/library)
file(COPY ${root}/runtime/python/sylvite DESTINATION ${stage}/library/runtime/python
     PATTERN __pycache__ EXCLUDE)
install_component(python ${stage}/library/runtime/python)
write_wheel(${stage}/library)

file(COPY ${root}/autotune/python/ DESTINATION ${stage}/tuner PATTERN __pycache__ EXCLUDE)
install_component(Unspecified ${stage}/tuner/sylvite_tune/prefix)
install_component(tuning ${stage}/tuner/sylvite_tune/prefix)
write_wheel(${stage}/tuner)

file(REMOVE_RECURSE ${stage})
message(STATUS "The wheels are in ${OUT}")
