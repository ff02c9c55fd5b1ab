// Writes an instruction's portable form in OpenCL C. Halide can do that only for a whole kernel.
#pragma once

#include <Halide.h>

#include <string>

namespace sylvite::finishers {

// These take scalars of up to 32 bits, and throw for an operation that no portable form has needed.
std::string opencl_type(const Halide::Type& type);
std::string opencl_expression(const Halide::Expr& expr);

}  // namespace sylvite::finishers
