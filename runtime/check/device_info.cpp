#include "runtime/check/device_info.h"

#include "runtime/core/catalog.h"
#include "runtime/core/context.h"
#include "runtime/core/device_fit.h"
#include "runtime/core/devices.h"
#include "runtime/core/error.h"

namespace sylvite::checker {

DeviceInfo local_device(const std::string& name) {
  const Device& device = detail::find_device(name).info();
  return {device.id,         device.name,        device.architecture,
          limits_of(device), device.is_gpu != 0, device.memory_bytes};
}

DeviceInfo remote_device(const std::string& backend, std::string architecture) {
  const auto* traits =
      std::find_if(all_backends.begin(), all_backends.end(),
                   [&](const BackendTraits& each) { return backend == each.name; });
  detail::require(traits != all_backends.end() && traits->runs_in_blocks,
                  "a remote device is cuda, opencl, metal or vulkan, not '", backend, "'");
  const DeviceLimits limits{traits->id, traits->block_threads, traits->shared_bytes,
                            backend == "cuda" ? 999 : 0};
  detail::require_built(limits.backend);
  if (architecture.empty() && backend == "cuda") architecture = "sm_999";
  return {backend, "", architecture, limits, true, 0};
}

std::vector<Context> hold_clock_of(const Device& device) {
  std::vector<Context> held;
  if (!detail::is_nvidias_vulkan(device)) return held;
  for (const Device& other : devices()) {
    const bool may_be_same = std::string_view(other.name) == device.name;
    if (other.backend == SYLVITE_CUDA && may_be_same) held.emplace_back(other.id);
  }
  return held;
}

Context posing_as(const DeviceInfo& device) {
  // Not by name, as the build may have left the CPU back end out.
  const Context context = detail::is_built(SYLVITE_CPU) ? Context("cpu") : Context(device.id);
  context.get()->device = {device.limits.backend,       device.id.c_str(),
                           device.name.c_str(),         device.architecture.c_str(),
                           device.is_gpu ? 1 : 0,       device.memory_bytes,
                           device.limits.block_threads, device.limits.shared_bytes};
  return context;
}

}  // namespace sylvite::checker
