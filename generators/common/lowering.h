// Passes over a lowered GPU pipeline.
#pragma once

#include <Halide.h>

namespace sylvite {

// Fails the build where Halide would fail only at launch, or not at all: a hidden device
// allocation or copy, too many threads, or something that Metal lacks.
void check_gpu_limits(Halide::Pipeline pipeline, const Halide::Target& target);

// Halide checks a schedule's own bounds inside a kernel when it cannot prove them. Only CUDA can
// act on such a check, by a trap that ruins the context, and the others warn of each.
void drop_kernel_assertions(Halide::Pipeline pipeline);

// Adds `sylvite_buffer_origin(buffer)` elements to every index into an argument. An OpenCL
// buffer cannot be offset like a pointer, and sub-buffers must be aligned.
void add_buffer_origins(Halide::Pipeline pipeline);

}  // namespace sylvite
