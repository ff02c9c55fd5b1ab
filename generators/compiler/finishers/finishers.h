// Edits to the text that Halide makes of a pipeline's kernels, with one finisher for each GPU API.
// Each throws if the text is not as it expects.
#pragma once

#include <string>

namespace sylvite {

// Halide's LLVM cannot select some PTX instructions, so generated code calls them as functions.
// This replaces each such call by the instruction table's text.
std::string finish_ptx(const std::string& source);

// Defines each instruction that the source calls: as PTX if the macro SYLVITE_PTX is defined, which
// libsylvite does for NVIDIA's compiler, and otherwise as its portable form.
std::string finish_opencl(const std::string& source);

// Metal has only built-in functions and portable forms, so this just checks that no other is
// called.
std::string finish_metal(const std::string& source);

}  // namespace sylvite
