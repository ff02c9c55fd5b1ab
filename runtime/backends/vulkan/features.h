// What a Vulkan device offers, and whether that is enough for a kernel.
#pragma once

#include <string>

#include "runtime/backends/vulkan/driver.h"

namespace sylvite::detail::vulkan {

struct Properties {
  Properties(const InstanceFunctions& instance, VkPhysicalDevice device);

  VkPhysicalDeviceProperties basic{};
  VkPhysicalDeviceMemoryProperties memory{};
  std::vector<VkQueueFamilyProperties> queue_families;
  // Why sylvite cannot use the device at all. If this is not empty, the members below are zero.
  std::string fault;
  VkPhysicalDeviceVulkan11Properties of_1_1{};
  VkPhysicalDeviceVulkan12Properties
      of_1_2{};  // NOLINT(bugprone-invalid-enum-default-initialization)
  std::uint32_t max_push_descriptors = 0;
};

// The optional features that some kernel needs.
struct Features {
  bool int8 = false, int16 = false, int64 = false, float16 = false, float64 = false;
  bool storage8 = false, storage16 = false, atomics64 = false;
};

// Makes a device with one queue, and with each of these features that the hardware has.
std::pair<VkDevice, Features> create_device(const InstanceFunctions& instance,
                                            VkPhysicalDevice device, std::uint32_t queue_family);

// Vulkan cannot be asked which features a device was made with.
Features enabled_by(const VkDeviceCreateInfo& info);

// What the source's kernels need and the device lacks, by Vulkan's names. It is empty if they run.
std::string missing_for(const char* source, const Features& features, const Properties& properties);

}  // namespace sylvite::detail::vulkan
