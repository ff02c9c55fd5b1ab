// This back end has never run on a Mac: only against the stand-in in tests/metal.
#include <algorithm>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <tuple>

#include "generators/shared/knobs.h"
#include "runtime/backends/backends.h"
#include "runtime/backends/metal_byte_copy.h"
#include "runtime/backends/metal_driver.h"

namespace sylvite::detail {
namespace {

using metal::advanced;
using metal::autorelease_pool;
using metal::blit_alignment;
using metal::Object;
using metal::Owned;
using metal::send;
using std::size_t;

metal::Size size_of(const std::array<int, 3>& extents) {
  return {static_cast<size_t>(extents[0]), static_cast<size_t>(extents[1]),
          static_cast<size_t>(extents[2])};
}

// A shader takes its scalars as one struct, and Halide lists them widest first.
std::string scalar_struct(const GpuLaunch& launch) {
  std::string bytes;
  for (const GpuLaunch::Parameter& parameter : launch.parameters) {
    if (parameter.scalar) bytes.append(static_cast<const char*>(parameter.scalar), parameter.size);
  }
  bytes.resize(round_up(static_cast<int64_t>(bytes.size()), 4));
  if (bytes.size() > metal::max_inline_bytes) {
    fail(SYLVITE_INTERNAL_ERROR, launch.entry, " has more scalar arguments than Metal takes");
  }
  return bytes;
}

class MetalDevice : public DeviceHandle {
 public:
  explicit MetalDevice(Object device)
      : DeviceHandle(SYLVITE_METAL, "metal", metal::text_of(send(device, "name")), "apple"),
        device_(metal::retained(device)) {
    info_.is_gpu = 1;
    info_.memory_bytes = send<std::uint64_t>(device, "recommendedMaxWorkingSetSize");
    info_.max_block_threads = widest_limits(SYLVITE_METAL).block_threads;
    info_.max_shared_bytes = widest_limits(SYLVITE_METAL).shared_bytes;
  }

  [[nodiscard]] Object native() const { return device_.get(); }
  std::unique_ptr<Queue> open_queue() override;

  // Compiled on first use, for all of the device's queues.
  Object pipeline(const GpuLaunch& launch) {
    const std::scoped_lock lock(mutex_);
    const auto [x, y, z] = size_of(launch.threads);
    Owned& cached = pipelines_[{launch.source, launch.entry, x * y * z}];
    if (cached) return cached.get();

    const Owned function(
        send(library(launch.source), "newFunctionWithName:", metal::to_string(launch.entry)));
    if (!function) metal::fail_to("find a kernel", nullptr);
    const Owned descriptor = metal::make("MTLComputePipelineDescriptor");
    send<void>(descriptor.get(), "setComputeFunction:", function.get());
    // Or the compiler may take more registers than a block of this size has.
    send<void>(descriptor.get(), "setMaxTotalThreadsPerThreadgroup:", x * y * z);
    Object error = nullptr;
    cached.reset(send(native(), "newComputePipelineStateWithDescriptor:options:reflection:error:",
                      descriptor.get(), size_t{0}, static_cast<Object*>(nullptr), &error));
    if (!cached) metal::fail_to("compile a kernel", error);
    return cached.get();
  }

 private:
  Object library(const char* source) {
    Owned& cached = libraries_[source];
    if (cached) return cached.get();
    const Owned options = metal::make("MTLCompileOptions");
    send<void>(options.get(), "setFastMathEnabled:", false);
    Object error = nullptr;
    cached.reset(send(native(), "newLibraryWithSource:options:error:", metal::to_string(source),
                      options.get(), &error));
    if (!cached) metal::fail_to("compile a kernel", error);
    return cached.get();
  }

  Owned device_;
  std::mutex mutex_;
  std::map<const void*, Owned> libraries_;
  std::map<std::tuple<const void*, const void*, size_t>, Owned> pipelines_;
};

// Each launch or copy is a command buffer, which keeps its memory alive until it has run.
class MetalQueue : public Queue {
 public:
  MetalQueue(MetalDevice& device, Owned queue) : device_(&device), queue_(std::move(queue)) {
    if (!queue_) metal::fail_to("create a queue", nullptr);
  }

  [[nodiscard]] void* native() const override { return queue_.get(); }

  void* allocate(size_t bytes) override {
    const auto pool = autorelease_pool();
    Object buffer = nullptr;
    // With Metal's validation on, a longer one aborts.
    if (bytes <= send<size_t>(device_->native(), "maxBufferLength")) {
      buffer = send(device_->native(), "newBufferWithLength:options:", std::max<size_t>(bytes, 1),
                    metal::shared_storage);
    }
    if (!buffer) fail(SYLVITE_OUT_OF_MEMORY, "Metal failed to allocate ", bytes, " bytes");
    return buffer;
  }
  void release(void* data) noexcept override {
    guarded([&] { metal::Release()(data); });
  }

  void check_access(const Tensor& tensor, const char* name) override {
    const auto pool = autorelease_pool();
    require(send(tensor.data, "device") == device_->native(), name,
            " belongs to another Metal device");
    require_inside(tensor, name, static_cast<int64_t>(send<size_t>(tensor.data, "length")));
  }

  // Copies go through a buffer of their own: the caller's may be private to the GPU. The bytes lie
  // as far past a multiple of 4 there as in the caller's, so that a blit can move most of them.
  void upload(const void* source, Address destination, size_t bytes) override {
    const auto pool = autorelease_pool();
    const int64_t offset = destination.offset % blit_alignment;
    const Owned staged(allocate(offset + bytes));
    std::memcpy(send<char*>(staged.get(), "contents") + offset, source, bytes);
    copy({staged.get(), offset}, destination, bytes);
  }

  void download(Address source, void* destination, size_t bytes) override {
    const auto pool = autorelease_pool();
    const int64_t offset = source.offset % blit_alignment;
    const Owned staged(allocate(offset + bytes));
    copy(source, {staged.get(), offset}, bytes);
    synchronize();
    std::memcpy(destination, send<char*>(staged.get(), "contents") + offset, bytes);
  }

  // A blit takes the aligned middle, if the two addresses have one, and a shader takes both ends.
  void copy(Address source, Address destination, size_t bytes) override {
    const auto size = static_cast<int64_t>(bytes);
    const bool can_blit = (source.offset - destination.offset) % blit_alignment == 0;
    const int64_t head =
        can_blit ? std::min(size, round_up(source.offset, blit_alignment) - source.offset) : size;
    const int64_t tail = (size - head) % blit_alignment;
    metal::copy_with_shader(*this, source, destination, head);
    blit(advanced(source, head), advanced(destination, head), size - head - tail);
    metal::copy_with_shader(*this, advanced(source, size - tail),
                            advanced(destination, size - tail), tail);
  }

  void launch(const GpuLaunch& launch) override {
    const auto pool = autorelease_pool();
    Object pipeline = device_->pipeline(launch);
    if (launch.compile_only) return;

    const std::string scalars = scalar_struct(launch);
    submit("computeCommandEncoder", [&](Object encoder) {
      send<void>(encoder, "setComputePipelineState:", pipeline);
      size_t slot = 0;
      if (!scalars.empty()) {
        send<void>(encoder, "setBytes:length:atIndex:", static_cast<const void*>(scalars.data()),
                   scalars.size(), slot++);
      }
      for (const GpuLaunch::Parameter& parameter : launch.parameters) {
        if (parameter.scalar) continue;
        send<void>(encoder, "setBuffer:offset:atIndex:", parameter.buffer.data,
                   static_cast<size_t>(parameter.buffer.offset), slot++);
      }
      // Every shader declares this memory, and its length must be a multiple of 16.
      send<void>(encoder, "setThreadgroupMemoryLength:atIndex:",
                 static_cast<size_t>(round_up(std::max(launch.shared_bytes, 1), 16)), size_t{0});
      send<void>(encoder, "dispatchThreadgroups:threadsPerThreadgroup:", size_of(launch.blocks),
                 size_of(launch.threads));
    });
  }

  void synchronize() override {
    const auto pool = autorelease_pool();
    commit(new_commands());  // An empty one, behind the caller's own work too.
    while (!in_flight_.empty()) {
      send<void>(in_flight_.front().get(), "waitUntilCompleted");
      retire_oldest();
    }
  }

 private:
  void blit(Address source, Address destination, int64_t bytes) {
    if (bytes == 0) return;
    submit("blitCommandEncoder", [&](Object encoder) {
      send<void>(encoder,
                 "copyFromBuffer:sourceOffset:toBuffer:destinationOffset:size:", source.data,
                 static_cast<size_t>(source.offset), destination.data,
                 static_cast<size_t>(destination.offset), static_cast<size_t>(bytes));
    });
  }

  [[nodiscard]] Object new_commands() const {
    Object commands = send(native(), "commandBuffer");
    if (!commands) metal::fail_to("create a command buffer", nullptr);
    return commands;
  }

  void commit(Object commands) {
    in_flight_.push_back(metal::retained(commands));
    send<void>(commands, "commit");
  }

  template <class Encode>
  void submit(const char* encoder_kind, const Encode& encode) {
    const auto pool = autorelease_pool();
    while (!in_flight_.empty() &&
           send<size_t>(in_flight_.front().get(), "status") >= metal::status_completed) {
      retire_oldest();
    }
    Object commands = new_commands();
    Object encoder = send(commands, encoder_kind);
    if (!encoder) metal::fail_to("create an encoder", nullptr);
    encode(encoder);
    send<void>(encoder, "endEncoding");
    commit(commands);
  }

  void retire_oldest() {
    const Owned finished = std::move(in_flight_.front());
    in_flight_.pop_front();
    if (send<size_t>(finished.get(), "status") == metal::status_error) {
      metal::fail_to("finish its work", send(finished.get(), "error"));
    }
  }

  MetalDevice* device_;
  Owned queue_;
  std::deque<Owned> in_flight_;
};

std::unique_ptr<Queue> MetalDevice::open_queue() {
  const auto pool = autorelease_pool();
  return std::make_unique<MetalQueue>(*this, Owned(send(native(), "newCommandQueue")));
}

// Apple silicon has one GPU.
DeviceList find_devices() {
  DeviceList list{{}, "this Mac has no Metal device"};
  try {
    const auto pool = autorelease_pool();
    const Owned all(metal::driver().all_devices());
    if (Object first = send(all.get(), "firstObject")) list.devices = {new MetalDevice(first)};
  } catch (const Error& error) {
    list.why_empty = error.what();
  }
  return list;
}

}  // namespace

const DeviceList& metal_devices() {
  static const auto* list = new DeviceList(find_devices());
  return *list;
}

OpenQueue adopt_metal_queue(void* queue) {
  require(queue != nullptr, "queue is null");
  const auto pool = autorelease_pool();
  for (DeviceHandle* known : metal_devices().devices) {
    auto& device = dynamic_cast<MetalDevice&>(*known);
    if (device.native() != send(queue, "device")) continue;
    return {&device.info(), std::make_unique<MetalQueue>(device, metal::retained(queue))};
  }
  fail(SYLVITE_UNAVAILABLE, "queue is not on this Mac's first Metal device");
}

}  // namespace sylvite::detail
