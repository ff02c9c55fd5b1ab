#include "runtime/check/device_info.h"

#include "runtime/core/catalog.h"
#include "runtime/core/context.h"
#include "runtime/core/devices.h"
#include "runtime/core/error.h"

namespace sylvite::checker {

DeviceInfo local_device(const std::string& name) {
  const Device& device = detail::find_device(name).info();
  return {device.id,         device.name,        device.architecture,
          limits_of(device), device.is_gpu != 0, device.memory_bytes};
}

DeviceInfo remote_device(const std::string& backend, std::string architecture) {
  detail::require(backend == "cuda" || backend == "opencl",
                  "a remote device is cuda or opencl, not '", backend, "'");
  const DeviceLimits limits = backend == "cuda" ? DeviceLimits{SYLVITE_CUDA, 1024, 227 * 1024, 999}
                                                : DeviceLimits{SYLVITE_OPENCL, 1024, 64 * 1024};
  detail::require_built(limits.backend);
  if (architecture.empty() && backend == "cuda") architecture = "sm_999";
  return {backend, "", architecture, limits, true, 0};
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
