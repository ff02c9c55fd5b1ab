// Whether a device can run a kernel.
#pragma once

#include <string>
#include <string_view>

#include "runtime/core/catalog.h"

namespace sylvite::detail {

// Whether the kernel is for the device's back end and, on a CPU, for its instruction set.
bool runs_on(const Kernel& kernel, const Device& device);

// With NVIDIA's own Vulkan driver, a device's architecture is this and then its PCI number.
inline constexpr std::string_view nvidias_vulkan_prefix = "nvidia_";
bool is_nvidias_vulkan(const Device& device);

// Whether it is an NVIDIA GPU with the matrix products of sm_80, through CUDA or OpenCL.
bool has_tensor_cores(const Device& device);

// Whether a block that has started keeps running while later blocks wait for it. NVIDIA's GPUs
// promise that, and Apple's and mobile GPUs do not.
bool has_forward_progress(const Device& device);

// Whether the device has the threads, the shared memory and the compute capability that the
// kernel's generated code needs.
bool within_limits(const Kernel& kernel, const Device& device);

// Empty if the context can run the kernel. Otherwise the limit or the missing feature, as in "needs
// 256 threads a block, and opencl:0 allows 128". Besides the device's limits this asks the queue
// about float64 and about the compiled kernel's own limit, so on OpenCL it may compile the kernel.
std::string shortfall(const Kernel& kernel, sylvite_context& context);

}  // namespace sylvite::detail
