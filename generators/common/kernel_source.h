// Edits to the text of a pipeline's GPU kernels. A pipeline takes one, after its other passes.
#pragma once

#include <Halide.h>

#include <string>

namespace sylvite {

// Halide's LLVM cannot select some PTX instructions. They are called as functions, named by this
// prefix and the mnemonic with underscores for dots, and this turns each call into its instruction.
inline const std::string ptx_prefix = "as_ptx_";
void inline_ptx_instructions(Halide::Pipeline pipeline, const Halide::Target& target);

// In OpenCL such a call has 32-bit integer operands, and then the same value in portable form. This
// defines each as its instruction if SYLVITE_PTX is, which libsylvite does for NVIDIA's compiler,
// and otherwise as that value. It also drops indentation and comments, two fifths of the source.
void finish_opencl_source(Halide::Pipeline pipeline, const Halide::Target& target);

}  // namespace sylvite
