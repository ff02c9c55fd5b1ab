// Finds Vulkan's devices, and adopts a caller's.
#include <algorithm>
#include <cstring>
#include <sstream>

#include "runtime/backends/backends.h"
#include "runtime/backends/vulkan/queue.h"
#include "runtime/core/device_fit.h"
#include "runtime/system/system.h"

namespace sylvite::detail {
namespace vulkan {
namespace {

// Discrete GPUs come first, and devices that run on the CPU last.
int rank_of(const Properties& properties) {
  switch (properties.basic.deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 0;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
    case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU: return 1;
    default: return 2;
  }
}

bool computes(const VkQueueFamilyProperties& family) {
  return (family.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0;
}

// A queue that cannot draw leaves kernels more of the device. NVIDIA's H100 gives the blocks of a
// multiprocessor 100 KB of shared memory there, and 48 KB on a queue for graphics.
std::uint32_t best_family(const std::vector<VkQueueFamilyProperties>& families) {
  auto found = std::find_if(families.begin(), families.end(), [](const auto& family) {
    return computes(family) && (family.queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0;
  });
  if (found == families.end()) found = std::find_if(families.begin(), families.end(), computes);
  return static_cast<std::uint32_t>(found - families.begin());
}

// Vulkan has no query for the architecture, so only devices of one model share tunings.
std::string architecture_of(const Properties& properties) {
  constexpr VkSubgroupFeatureFlags exchanges =
      VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
  const bool has_nvidias_warps =
      properties.of_1_2.driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY &&
      properties.of_1_1.subgroupSize == 32 &&
      (properties.of_1_1.subgroupSupportedOperations & exchanges) == exchanges;
  if (!has_nvidias_warps) return properties.basic.deviceName;
  std::ostringstream name;
  name << nvidias_vulkan_prefix << std::hex << properties.basic.deviceID;
  return name.str();
}

class VulkanDevice : public DeviceHandle {
 public:
  VulkanDevice(std::size_t index, VkPhysicalDevice device, const Properties& properties)
      : DeviceHandle(SYLVITE_VULKAN, concat("vulkan:", index), properties.basic.deviceName,
                     architecture_of(properties)),
        device_(device),
        properties_(properties) {
    const VkPhysicalDeviceLimits& limits = properties.basic.limits;
    info_.is_gpu = rank_of(properties) < 2 ? 1 : 0;
    info_.max_block_threads = static_cast<int>(
        std::min(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]));
    info_.max_shared_bytes = static_cast<int>(limits.maxComputeSharedMemorySize);
    for (std::uint32_t i = 0; i < properties.memory.memoryHeapCount; ++i) {
      const VkMemoryHeap& heap = properties.memory.memoryHeaps[i];
      if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) == 0) continue;
      info_.memory_bytes = std::max(info_.memory_bytes, heap.size);
    }
  }

  // Each instance has its own handle for the same hardware.
  [[nodiscard]] bool is(const Properties& other) const {
    const auto& [own, theirs] = std::tie(properties_.of_1_1, other.of_1_1);
    return std::memcmp(own.deviceUUID, theirs.deviceUUID, VK_UUID_SIZE) == 0 &&
           std::memcmp(own.driverUUID, theirs.driverUUID, VK_UUID_SIZE) == 0;
  }

  // These queues share one VkQueue, and the device's buffers and compiled kernels.
  std::unique_ptr<Queue> open_queue() override {
    const std::scoped_lock lock(mutex_);
    if (!opened_) {
      const InstanceFunctions instance(own_instance());
      const std::uint32_t family = best_family(properties_.queue_families);
      const auto [device, features] = create_device(instance, device_, family);
      opened_ =
          std::make_shared<OpenDevice>(instance, device, properties_, features, family, nullptr);
      // In a forked child, the exit handler of NVIDIA's driver destroys the parent's device.
      if (properties_.of_1_2.driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY) {
        os::skip_earlier_exit_handlers_in_children();
      }
    }
    return std::make_unique<VulkanQueue>(opened_);
  }

 private:
  VkPhysicalDevice device_;
  Properties properties_;
  std::mutex mutex_;
  std::shared_ptr<OpenDevice> opened_;
};

DeviceList find_devices() {
  DeviceList list{{}, "no Vulkan driver has a device"};
  try {
    const InstanceFunctions instance(own_instance());
    std::vector<std::pair<VkPhysicalDevice, Properties>> found;
    for (VkPhysicalDevice device :
         list_of<VkPhysicalDevice>(instance.vkEnumeratePhysicalDevices, own_instance())) {
      const Properties properties(instance, device);
      if (properties.fault.empty()) {
        found.emplace_back(device, properties);
      } else {
        list.why_empty = concat(properties.basic.deviceName, " ", properties.fault);
      }
    }
    std::stable_sort(found.begin(), found.end(), [](const auto& a, const auto& b) {
      return rank_of(a.second) < rank_of(b.second);
    });
    for (const auto& [device, properties] : found) {
      list.devices.push_back(new VulkanDevice(list.devices.size(), device, properties));
    }
  } catch (const Error& error) {
    list.why_empty = error.what();
  }
  return list;
}

OpenQueue adopt(const sylvite_vulkan_queue& given) {
  require(given.instance != nullptr, "queue.instance is null");
  require(given.physical_device != nullptr, "queue.physical_device is null");
  require(given.device != nullptr, "queue.device is null");
  require(given.queue != nullptr, "queue.queue is null");
  const auto* info = static_cast<const VkDeviceCreateInfo*>(given.device_create_info);
  require(info && info->sType == VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
          "queue.device_create_info is not a VkDeviceCreateInfo");
  const auto* extensions = info->ppEnabledExtensionNames;
  require(std::count(extensions, extensions + info->enabledExtensionCount,
                     std::string_view(VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME)) != 0,
          "queue.device was made without " VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME);

  const InstanceFunctions instance(static_cast<VkInstance>(given.instance));
  const Properties properties(instance, static_cast<VkPhysicalDevice>(given.physical_device));
  if (!properties.fault.empty()) {
    fail(SYLVITE_UNAVAILABLE, properties.basic.deviceName, " ", properties.fault);
  }
  require(given.queue_family < properties.queue_families.size() &&
              computes(properties.queue_families[given.queue_family]),
          "queue.queue_family is ", given.queue_family, ", which is no family that can compute");
  for (DeviceHandle* known : vulkan_devices().devices) {
    if (!dynamic_cast<VulkanDevice&>(*known).is(properties)) continue;
    auto opened = std::make_shared<OpenDevice>(instance, static_cast<VkDevice>(given.device),
                                               properties, enabled_by(*info), given.queue_family,
                                               static_cast<VkQueue>(given.queue));
    return {&known->info(), std::make_unique<VulkanQueue>(std::move(opened))};
  }
  fail(SYLVITE_UNAVAILABLE, "queue is on a device that Vulkan's loader does not list");
}

}  // namespace
}  // namespace vulkan

const DeviceList& vulkan_devices() {
  static const auto* list = new DeviceList(vulkan::find_devices());
  return *list;
}

OpenQueue adopt_vulkan_queue(const sylvite_vulkan_queue& queue) { return vulkan::adopt(queue); }

void record_vulkan_calls(Queue& queue, void* command_buffer) {
  auto* own = dynamic_cast<vulkan::VulkanQueue*>(&queue);
  require(own != nullptr, "the context is not on a Vulkan device");
  own->record_into(static_cast<VkCommandBuffer>(command_buffer));
}

}  // namespace sylvite::detail
