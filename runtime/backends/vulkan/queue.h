// A context's work on a Vulkan device.
#pragma once

#include <optional>

#include "runtime/backends/vulkan/commands.h"

namespace sylvite::detail::vulkan {

class VulkanQueue : public Queue {
 public:
  explicit VulkanQueue(std::shared_ptr<OpenDevice> device) : device_(std::move(device)) {}

  [[nodiscard]] void* native() const override { return device_->queue(); }
  void* allocate(std::size_t bytes) override { return device_->allocate(bytes); }
  void release(void* data) noexcept override;
  void release_private(void* data) noexcept override;
  void check_access(const Tensor& tensor, const char* name) override;

  void upload(const void* source, Address destination, std::size_t bytes) override;
  void upload_constant(const void* source, Address destination, std::size_t bytes) override;
  void download(Address source, void* destination, std::size_t bytes) override;
  void copy(Address source, Address destination, std::size_t bytes) override;
  void launch(const GpuLaunch& launch) override;
  void synchronize() override;
  void flush() override { commands_.flush(); }
  void abandon() noexcept override { commands_.abandon(); }

  // Null ends the recording.
  void record_into(VkCommandBuffer commands);
  bool is_capturing() override { return commands_.callers_buffer() != nullptr; }
  bool runs_once_in_order() override { return !is_capturing(); }
  [[nodiscard]] const char* capture_name() const override { return "a Vulkan command buffer"; }

  [[nodiscard]] bool has_float64() const override { return device_->features.float64; }
  [[nodiscard]] bool has_optional_features() const override { return true; }
  std::string missing_features(const char* source) override {
    return missing_for(source, device_->features, device_->properties);
  }

 private:
  struct Piece {
    Address address;
    char* host;
    std::size_t bytes;
  };
  // Part of the staging buffer that no work is using. It may hold fewer bytes than were asked for.
  Piece stage(std::size_t bytes);
  void wait_for_own_work();
  [[nodiscard]] VkDescriptorBufferInfo binding_of(const GpuLaunch::Parameter& parameter) const;
  void push_descriptors(VkCommandBuffer commands, VkPipelineLayout layout, bool has_uniform_buffer);

  std::shared_ptr<OpenDevice> device_;
  const DeviceFunctions* vk_ = &device_->vk;
  std::optional<Buffer> staging_;
  std::size_t staged_bytes_ = 0;
  // The uniform buffer, for the scalars that the push constants have no room for.
  std::optional<Buffer> scalars_;
  bool has_recorded_ = false;
  // A launch's arguments, which are kept to save allocations.
  std::vector<std::uint32_t> words_;
  std::vector<VkDescriptorBufferInfo> bindings_;
  std::vector<VkWriteDescriptorSet> writes_;
  // This comes last, so that it waits for the device before the buffers above go.
  Commands commands_{*device_};
};

}  // namespace sylvite::detail::vulkan
