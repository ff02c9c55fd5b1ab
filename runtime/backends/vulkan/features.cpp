#include "runtime/backends/vulkan/features.h"

#include <algorithm>
#include <cstring>
#include <set>
#include <spirv/unified1/spirv.hpp>

#include "runtime/backends/vulkan/modules.h"

namespace sylvite::detail::vulkan {
namespace {

std::string fault_of(const InstanceFunctions& instance, VkPhysicalDevice device,
                     const Properties& properties) {
  if (properties.basic.apiVersion < least_version) return "lacks Vulkan 1.2";
  const auto extensions = list_of<VkExtensionProperties>(
      instance.vkEnumerateDeviceExtensionProperties, device, nullptr);
  if (std::none_of(extensions.begin(), extensions.end(), [](const auto& each) {
        return std::strcmp(each.extensionName, VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME) == 0;
      })) {
    return "lacks " VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME;
  }
  const auto& families = properties.queue_families;
  const auto computes = [](const auto& each) { return each.queueFlags & VK_QUEUE_COMPUTE_BIT; };
  return std::any_of(families.begin(), families.end(), computes) ? "" : "cannot compute";
}

// Null if the chain has no such structure.
template <class Structure>
const Structure* in_chain(const VkDeviceCreateInfo& info, VkStructureType type) {
  const auto* link = static_cast<const VkBaseInStructure*>(info.pNext);
  while (link && link->sType != type) link = link->pNext;
  return reinterpret_cast<const Structure*>(link);
}

template <class Structure>
bool is_on(const Structure* structure, VkBool32 Structure::* feature) {
  return structure && structure->*feature == VK_TRUE;
}

// Null if the device has the capability.
const char* feature_for(std::uint32_t capability, const Features& has) {
  switch (capability) {
    case spv::CapabilityInt8: return has.int8 ? nullptr : "shaderInt8";
    case spv::CapabilityInt16: return has.int16 ? nullptr : "shaderInt16";
    case spv::CapabilityInt64: return has.int64 ? nullptr : "shaderInt64";
    case spv::CapabilityInt64Atomics: return has.atomics64 ? nullptr : "shaderBufferInt64Atomics";
    case spv::CapabilityFloat16: return has.float16 ? nullptr : "shaderFloat16";
    case spv::CapabilityFloat64: return has.float64 ? nullptr : "shaderFloat64";
    case spv::CapabilityStorageBuffer8BitAccess:
      return has.storage8 ? nullptr : "storageBuffer8BitAccess";
    case spv::CapabilityStorageBuffer16BitAccess:
      return has.storage16 ? nullptr : "storageBuffer16BitAccess";
    default: return nullptr;
  }
}

// Empty if the device has the execution mode for floats of that width. The emitter sets the
// rounding and the subnormals of float16 alone, so those modes must not bind the other widths.
std::string property_for(std::uint32_t mode, std::uint32_t bits,
                         const VkPhysicalDeviceVulkan12Properties& has) {
  constexpr auto independent = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL;
  switch (mode) {
    case spv::ExecutionModeSignedZeroInfNanPreserve: {
      VkBool32 keeps = has.shaderSignedZeroInfNanPreserveFloat32;
      if (bits == 16) keeps = has.shaderSignedZeroInfNanPreserveFloat16;
      if (bits == 64) keeps = has.shaderSignedZeroInfNanPreserveFloat64;
      return keeps == VK_TRUE ? "" : concat("shaderSignedZeroInfNanPreserveFloat", bits);
    }
    case spv::ExecutionModeRoundingModeRTE:
      if (has.shaderRoundingModeRTEFloat16 != VK_TRUE) return "shaderRoundingModeRTEFloat16";
      return has.roundingModeIndependence == independent ? "" : "full roundingModeIndependence";
    case spv::ExecutionModeDenormPreserve:
      if (has.shaderDenormPreserveFloat16 != VK_TRUE) return "shaderDenormPreserveFloat16";
      return has.denormBehaviorIndependence == independent ? "" : "full denormBehaviorIndependence";
    default: return "";
  }
}

}  // namespace

Properties::Properties(const InstanceFunctions& instance, VkPhysicalDevice device)
    : queue_families(list_of<VkQueueFamilyProperties>(
          instance.vkGetPhysicalDeviceQueueFamilyProperties, device)) {
  instance.vkGetPhysicalDeviceProperties(device, &basic);
  instance.vkGetPhysicalDeviceMemoryProperties(device, &memory);
  fault = fault_of(instance, device, *this);
  if (!fault.empty()) return;

  auto all = blank<VkPhysicalDeviceProperties2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2);
  auto push = blank<VkPhysicalDevicePushDescriptorPropertiesKHR>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PUSH_DESCRIPTOR_PROPERTIES_KHR);
  of_1_1.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES;
  of_1_2.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES;
  all.pNext = &push;
  push.pNext = &of_1_1;
  of_1_1.pNext = &of_1_2;
  instance.vkGetPhysicalDeviceProperties2(device, &all);
  of_1_1.pNext = nullptr;
  max_push_descriptors = push.maxPushDescriptors;
}

std::pair<VkDevice, Features> create_device(const InstanceFunctions& instance,
                                            VkPhysicalDevice device, std::uint32_t queue_family) {
  // The driver fills in these structures, which then ask for what it offers.
  auto basic = blank<VkPhysicalDeviceFeatures2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  auto arithmetic = blank<VkPhysicalDeviceShaderFloat16Int8Features>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES);
  auto bytes = blank<VkPhysicalDevice8BitStorageFeatures>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES);
  auto shorts = blank<VkPhysicalDevice16BitStorageFeatures>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES);
  auto atomics = blank<VkPhysicalDeviceShaderAtomicInt64Features>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES);
  basic.pNext = &arithmetic;
  arithmetic.pNext = &bytes;
  bytes.pNext = &shorts;
  shorts.pNext = &atomics;
  instance.vkGetPhysicalDeviceFeatures2(device, &basic);
  // Some basic features, such as robustBufferAccess, would slow every kernel.
  const VkPhysicalDeviceFeatures offered = std::exchange(basic.features, {});
  basic.features.shaderInt16 = offered.shaderInt16;
  basic.features.shaderInt64 = offered.shaderInt64;
  basic.features.shaderFloat64 = offered.shaderFloat64;

  const float priority = 1;
  auto queue = blank<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
  queue.queueFamilyIndex = queue_family;
  queue.queueCount = 1;
  queue.pQueuePriorities = &priority;
  const char* extension = VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME;
  auto info = blank<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
  info.pNext = &basic;
  info.queueCreateInfoCount = 1;
  info.pQueueCreateInfos = &queue;
  info.enabledExtensionCount = 1;
  info.ppEnabledExtensionNames = &extension;
  VkDevice made = nullptr;
  check(instance.vkCreateDevice(device, &info, nullptr, &made), "open the device");
  return {made, enabled_by(info)};
}

Features enabled_by(const VkDeviceCreateInfo& info) {
  using Basic = VkPhysicalDeviceFeatures;
  using Of11 = VkPhysicalDeviceVulkan11Features;
  using Of12 = VkPhysicalDeviceVulkan12Features;
  using Arithmetic = VkPhysicalDeviceShaderFloat16Int8Features;
  using Bytes = VkPhysicalDevice8BitStorageFeatures;
  using Shorts = VkPhysicalDevice16BitStorageFeatures;
  using Atomics = VkPhysicalDeviceShaderAtomicInt64Features;
  const auto* chained =
      in_chain<VkPhysicalDeviceFeatures2>(info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  const Basic* basic = chained ? &chained->features : info.pEnabledFeatures;
  const auto* of_1_1 = in_chain<Of11>(info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
  const auto* of_1_2 = in_chain<Of12>(info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  const auto* arithmetic =
      in_chain<Arithmetic>(info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES);
  const auto* bytes =
      in_chain<Bytes>(info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES);
  const auto* shorts =
      in_chain<Shorts>(info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES);
  const auto* atomics =
      in_chain<Atomics>(info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES);

  Features features;
  features.int8 = is_on(of_1_2, &Of12::shaderInt8) || is_on(arithmetic, &Arithmetic::shaderInt8);
  features.int16 = is_on(basic, &Basic::shaderInt16);
  features.int64 = is_on(basic, &Basic::shaderInt64);
  features.float16 =
      is_on(of_1_2, &Of12::shaderFloat16) || is_on(arithmetic, &Arithmetic::shaderFloat16);
  features.float64 = is_on(basic, &Basic::shaderFloat64);
  features.storage8 = is_on(of_1_2, &Of12::storageBuffer8BitAccess) ||
                      is_on(bytes, &Bytes::storageBuffer8BitAccess);
  features.storage16 = is_on(of_1_1, &Of11::storageBuffer16BitAccess) ||
                       is_on(shorts, &Shorts::storageBuffer16BitAccess);
  features.atomics64 = is_on(of_1_2, &Of12::shaderBufferInt64Atomics) ||
                       is_on(atomics, &Atomics::shaderBufferInt64Atomics);
  return features;
}

std::string missing_for(const char* source, const Features& features,
                        const Properties& properties) {
  std::set<std::string> missing;
  for (const Module& module : modules_in(source)) {
    for (const std::uint32_t* capability : module.declarations(spv::OpCapability)) {
      if (const char* name = feature_for(*capability, features)) missing.insert(name);
    }
    for (const std::uint32_t* mode : module.declarations(spv::OpExecutionMode)) {
      std::string name = property_for(mode[1], mode[2], properties.of_1_2);
      if (!name.empty()) missing.insert(std::move(name));
    }
    const std::uint32_t most =
        std::min(properties.basic.limits.maxPerStageDescriptorStorageBuffers,
                 properties.max_push_descriptors - (module.has_uniform_buffer ? 1 : 0));
    if (module.storage_buffers > most) {
      missing.insert(concat("bindings for ", module.storage_buffers, " storage buffers"));
    }
  }
  std::string names;
  for (const std::string& name : missing) names += concat(names.empty() ? "" : " and ", name);
  return names;
}

}  // namespace sylvite::detail::vulkan
