// Edits to the text of a pipeline's GPU kernels. A pipeline takes one, after its other passes.
#pragma once

#include <Halide.h>

#include <string>

namespace sylvite {

// Drops the indentation and comments, two fifths of the OpenCL source in the library.
void compact_kernel_source(Halide::Pipeline pipeline, const Halide::Target& target);

// Halide's LLVM cannot select some PTX instructions. They are called as functions, named by this
// prefix and the mnemonic with underscores for dots, and this turns each call into its instruction.
inline const std::string ptx_prefix = "as_ptx_";
void inline_ptx_instructions(Halide::Pipeline pipeline, const Halide::Target& target);

}  // namespace sylvite
