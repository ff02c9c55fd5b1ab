// A description of a device, which may be in another machine.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "generators/shared/knobs.h"
#include "sylvite/core.hpp"

namespace sylvite::checker {

struct DeviceInfo {
  std::string id;  // "cuda:0"
  std::string name;
  std::string architecture;
  DeviceLimits limits{};
  bool is_gpu = true;
  std::uint64_t memory_bytes = 0;
};

// Throws with the names that there are.
DeviceInfo local_device(const std::string& name);

// A GPU that is elsewhere, with the widest limits of its back end.
// With no `architecture`, it is the newest of NVIDIA's on CUDA, and another vendor's on OpenCL.
DeviceInfo remote_device(const std::string& backend, std::string architecture = "");

// Contexts to keep open while the device is timed. With only Vulkan in use, NVIDIA's driver lowers
// a GPU's clock between short bursts of work, and an open CUDA context stops that.
std::vector<Context> hold_clock_of(const Device& device);

// A CPU context that dispatches as the device would, and so only plans. `device` must outlive it.
Context posing_as(const DeviceInfo& device);

}  // namespace sylvite::checker
