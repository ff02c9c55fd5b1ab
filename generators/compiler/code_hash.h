// A hash of generated code that ignores the names which Halide took from the C++ source. A tuning
// records it, so that a later build can tell whether the tuning was timed on the same code.
#pragma once

#include <Halide.h>

#include <string>

namespace sylvite {

// Of a CPU pipeline, from its lowered code.
std::string hash_of_code(const Halide::Internal::Stmt& code);

// Of a GPU pipeline, from its kernels' finished PTX, OpenCL C or Metal.
std::string hash_of_source(const std::string& source);

}  // namespace sylvite
