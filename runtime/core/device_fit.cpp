#include "runtime/core/device_fit.h"

#include <cstdlib>
#include <cstring>

#include "runtime/core/context.h"
#include "runtime/core/error.h"
#include "runtime/core/kernel_source.h"

namespace sylvite::detail {
namespace {

// 90 for sm_90, and 0 for a device that is not NVIDIA's.
long capability_of(const Device& device) {
  constexpr std::string_view prefix = "sm_";
  if (std::strncmp(device.architecture, prefix.data(), prefix.size()) != 0) return 0;
  return std::strtol(device.architecture + prefix.size(), nullptr, 10);
}

bool has_capability(const Device& device, const KernelNeeds& needs) {
  if (device.backend == SYLVITE_VULKAN) return !needs.warps || is_nvidias_vulkan(device);
  const long own = capability_of(device);
  // On OpenCL, every device but NVIDIA's from sm_75 on takes the instructions' portable forms.
  const bool is_portable = device.backend != SYLVITE_CUDA && own < 75;
  return is_portable ? !needs.warps : own >= needs.cuda_capability;
}

std::string exceeded_limit(const KernelNeeds& needs, const Device& device) {
  if (needs.block_threads > device.max_block_threads) {
    return concat("needs ", needs.block_threads, " threads a block, and ", device.id, " allows ",
                  device.max_block_threads);
  }
  if (needs.shared_bytes > device.max_shared_bytes) {
    return concat("needs ", needs.shared_bytes, " bytes of shared memory a block, and ", device.id,
                  " has ", device.max_shared_bytes);
  }
  if (has_capability(device, needs)) return "";
  const std::string wanted =
      device.backend == SYLVITE_VULKAN ? "own driver" : concat("sm_", needs.cuda_capability);
  return concat("needs NVIDIA's ", wanted, ", and ", device.id, " is ", device.architecture);
}

std::string missing_features(const Kernel& kernel, sylvite_context& context) {
  auto known = context.kernel_missing_features.find(kernel.entry);
  if (known == context.kernel_missing_features.end()) {
    std::string names = context.queue->missing_features(source_of(kernel, context));
    known = context.kernel_missing_features.emplace(kernel.entry, std::move(names)).first;
  }
  if (known->second.empty()) return "";
  return concat("needs ", known->second, ", which ", context.device.id, " does not have");
}

}  // namespace

bool runs_on(const Kernel& kernel, const Device& device) {
  if (kernel.backend != device.backend) return false;
  // A level's name starts with that of the baseline that it extends: x86-64, x86-64-v3.
  const std::size_t length = std::strlen(kernel.instruction_set);
  return std::strncmp(kernel.instruction_set, device.architecture, length) == 0;
}

bool is_nvidias_vulkan(const Device& device) {
  return device.backend == SYLVITE_VULKAN &&
         std::string_view(device.architecture).rfind(nvidias_vulkan_prefix, 0) == 0;
}

bool has_tensor_cores(const Device& device) { return capability_of(device) >= 80; }

bool has_forward_progress(const Device& device) {
  if (is_nvidias_vulkan(device)) return true;
  return (device.backend == SYLVITE_CUDA || device.backend == SYLVITE_OPENCL) &&
         capability_of(device) >= 75;
}

bool within_limits(const Kernel& kernel, const Device& device) {
  return exceeded_limit(kernel.needs, device).empty();
}

std::string shortfall(const Kernel& kernel, sylvite_context& context) {
  const Device& device = context.device;
  if (device.backend == SYLVITE_CPU) return "";
  if (kernel.needs.float64 && !context.queue->has_float64()) {
    return concat("needs float64, which ", device.id, " does not have");
  }
  std::string limit = exceeded_limit(kernel.needs, device);
  if (limit.empty() && context.queue->has_optional_features()) {
    return missing_features(kernel, context);
  }
  if (!limit.empty() || !context.queue->limits_each_kernel()) return limit;

  auto known = context.kernel_thread_limits.find(kernel.entry);
  if (known == context.kernel_thread_limits.end()) {
    const int most = context.queue->block_thread_limit(source_of(kernel, context));
    known = context.kernel_thread_limits.emplace(kernel.entry, most).first;
  }
  if (kernel.needs.block_threads <= known->second) return "";
  return concat("needs ", kernel.needs.block_threads, " threads a block, and ", device.id,
                " allows this kernel ", known->second);
}

}  // namespace sylvite::detail
