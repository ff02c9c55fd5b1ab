# The project behind `./dev emit`: one call of sylvite_emit, with EMIT_<keyword> as its arguments.
cmake_minimum_required(VERSION 3.28)
project(emit LANGUAGES C CXX)

set(SYLVITE_OPERATORS ${EMIT_OPERATOR})
set(SYLVITE_BACKENDS cpu)  # The library is not built, so it needs no headers of a GPU API.
add_subdirectory(../.. sylvite EXCLUDE_FROM_ALL)
sylvite_emit(emitted OPERATOR ${EMIT_OPERATOR} TARGET ${EMIT_TARGET} FOLDER ${EMIT_FOLDER}
             VARIANTS "${EMIT_VARIANTS}" TUNING "${EMIT_TUNING}" WORKLOAD "${EMIT_WORKLOAD}")
add_custom_target(emit ALL)
add_dependencies(emit emitted)

find_file(runtime_header HalideRuntime.h HINTS ${Halide_DIR}/../../../include REQUIRED)
file(COPY ${runtime_header} DESTINATION ${EMIT_FOLDER})
