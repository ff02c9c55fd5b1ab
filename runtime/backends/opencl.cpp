#include <algorithm>
#include <deque>
#include <map>
#include <mutex>
#include <tuple>

#include "runtime/backends/backends.h"
#include "runtime/backends/opencl_driver.h"

namespace sylvite::detail {
namespace {

using opencl::check;
using opencl::create;
using opencl::driver;
using opencl::Handle;
using opencl::query;

// Holds one reference to an OpenCL object.
using Owned = std::unique_ptr<void, opencl::Count>;

template <class Value>
Value property(Handle device, unsigned which) {
  return query<Value>(driver().device_info, device, which);
}

std::string text_property(Handle device, unsigned which) {
  return opencl::query_text(driver().device_info, device, which);
}

bool is_gpu(Handle device) {
  return (property<std::uint64_t>(device, opencl::device_type) & opencl::gpu_device) != 0;
}

// 90 for sm_90, and 0 for a device that is not NVIDIA's.
unsigned nvidia_capability(Handle device) {
  const std::string extensions = text_property(device, opencl::device_extensions);
  if (extensions.find("cl_nv_device_attribute_query") == std::string::npos) return 0;
  return (10 * property<unsigned>(device, opencl::device_nvidia_major)) +
         property<unsigned>(device, opencl::device_nvidia_minor);
}

std::string architecture(Handle device) {
  const unsigned capability = nvidia_capability(device);
  return capability != 0 ? concat("sm_", capability) : text_property(device, opencl::device_vendor);
}

std::string build_options(Handle device, int registers) {
  // Halide's source asks for these macros. No constant arguments: tensors may start anywhere.
  std::string options = "-w -D MAX_CONSTANT_BUFFER_SIZE=0 -D MAX_CONSTANT_ARGS=0";
  // From sm_75 on, every instruction is there that the kernels use on CUDA.
  if (nvidia_capability(device) < 75) return options;
  options += " -D SYLVITE_PTX";
  if (registers > 0) options += concat(" -cl-nv-maxrregcount=", registers);
  return options;
}

// The programs built for one device in one OpenCL context.
class Programs {
 public:
  Programs(Handle context, Handle device) : context_(context), device_(device) {}
  [[nodiscard]] Handle context() const { return context_; }
  [[nodiscard]] Handle device() const { return device_; }

  Handle get(const char* source, int registers) {
    const std::scoped_lock lock(mutex_);
    const std::pair<const void*, int> key{source, registers};
    auto found = programs_.find(key);
    if (found == programs_.end()) found = programs_.emplace(key, build(source, registers)).first;
    return found->second.get();
  }

 private:
  Owned build(const char* source, int registers) const {
    Owned program(create("read a kernel", driver().create_program, context_, 1, &source, nullptr),
                  driver().release_program);
    const std::string options = build_options(device_, registers);
    if (driver().build_program(program.get(), 1, &device_, options.c_str(), nullptr, nullptr) !=
        0) {
      fail(SYLVITE_DEVICE_ERROR, "OpenCL failed to compile a kernel: ",
           opencl::query_text(driver().build_info, program.get(), device_,
                              opencl::program_build_log));
    }
    return program;
  }

  Handle context_;
  Handle device_;
  std::mutex mutex_;
  std::map<std::pair<const void*, int>, Owned> programs_;
};

class OpenClQueue : public Queue {
 public:
  // Takes over one reference to `queue`.
  OpenClQueue(Handle queue, std::shared_ptr<Programs> programs)
      : queue_(queue, driver().release_queue), programs_(std::move(programs)) {}

  // Some drivers crash when the process ends with work in flight.
  ~OpenClQueue() override { driver_->finish(queue_.get()); }

  [[nodiscard]] void* native() const override { return queue_.get(); }

  void* allocate(std::size_t bytes) override {
    // Some drivers promise any size, and fail only at the first use.
    if (bytes > property<std::uint64_t>(programs_->device(), opencl::device_global_memory)) {
      fail(SYLVITE_OUT_OF_MEMORY, "cannot allocate ", bytes, " bytes: the device has fewer");
    }
    return create(concat("allocate ", bytes, " bytes").c_str(), driver().create_buffer,
                  programs_->context(), opencl::read_write_memory, bytes, nullptr);
  }
  void release(void* data) noexcept override { driver_->release_memory(data); }

  void check_access(const Tensor& tensor, const char* name) override {
    const auto context = query<Handle>(driver().memory_info, tensor.data, opencl::memory_context);
    require(context == programs_->context(), name, " belongs to another OpenCL context");
    require_inside(tensor, name,
                   query<int64_t>(driver().memory_info, tensor.data, opencl::memory_size));
  }

  void upload(const void* source, Address destination, std::size_t bytes) override {
    // A blocking write waits for the whole queue, so small arrays go from a copy of their own.
    constexpr std::size_t small = 1 << 20;
    if (bytes > small) return write(source, destination, bytes, nullptr);
    while (!uploads_.empty() && is_finished(uploads_.front().event.get())) uploads_.pop_front();
    Upload& upload = uploads_.emplace_back(
        Upload{{static_cast<const char*>(source), bytes}, {nullptr, driver().release_event}});
    Handle event = nullptr;
    write(upload.bytes.data(), destination, bytes, &event);
    upload.event.reset(event);
  }

  void download(Address source, void* destination, std::size_t bytes) override {
    check(driver().read(native(), source.data, 1, source.offset, bytes, destination, 0, nullptr,
                        nullptr),
          "copy to the host");
  }

  void copy(Address source, Address destination, std::size_t bytes) override {
    check(driver().copy(native(), source.data, destination.data, source.offset, destination.offset,
                        bytes, 0, nullptr, nullptr),
          "copy");
  }

  void launch(const GpuLaunch& launch) override {
    Handle function = kernel(launch);
    if (launch.compile_only) return;

    unsigned index = 0;
    std::vector<Owned> windows;
    for (const GpuLaunch::Parameter& parameter : launch.parameters) {
      Handle buffer = parameter.buffer.data;
      if (parameter.window != 0)
        buffer = windows.emplace_back(tail_of(buffer, parameter.window)).get();
      const void* value = parameter.scalar ? parameter.scalar : static_cast<const void*>(&buffer);
      check(driver().set_argument(function, index++, parameter.size, value),
            "set a kernel's argument");
    }
    check(driver().set_argument(function, index, std::max(launch.shared_bytes, 1), nullptr),
          "give a kernel local memory");

    std::array<std::size_t, 3> local{};
    std::array<std::size_t, 3> global{};
    for (std::size_t d = 0; d < 3; ++d) {
      local[d] = launch.threads[d];
      global[d] = local[d] * launch.blocks[d];
    }
    check(driver().launch(native(), function, 3, nullptr, global.data(), local.data(), 0, nullptr,
                          nullptr),
          "launch a kernel");
  }

  void synchronize() override { check(driver().finish(native()), "finish its work"); }

 private:
  using KernelKey = std::tuple<const void*, int, const void*>;

  struct Upload {
    std::string bytes;
    Owned event;  // Null if the write was refused.
  };

  static bool is_finished(Handle event) {
    return !event ||
           query<int>(driver().event_info, event, opencl::event_status) <= opencl::complete;
  }

  static Owned tail_of(Handle buffer, std::size_t start) {
    const auto size = query<std::size_t>(driver().memory_info, buffer, opencl::memory_size);
    const std::array<std::size_t, 2> region{start, size - start};
    return {create("reach past 2 GiB of a buffer", driver().create_sub_buffer, buffer, 0,
                   opencl::buffer_region, region.data()),
            driver().release_memory};
  }

  // Blocks unless it is given an event to fill in.
  void write(const void* source, Address destination, std::size_t bytes, Handle* event) const {
    check(driver().write(native(), destination.data, event ? 0 : 1, destination.offset, bytes,
                         source, 0, nullptr, event),
          "copy to the device");
  }

  // A kernel object holds its arguments, so each queue has its own.
  Handle kernel(const GpuLaunch& launch) {
    const KernelKey key{launch.source, launch.registers, launch.entry};
    auto found = kernels_.find(key);
    if (found == kernels_.end()) {
      Handle made = create("find a kernel", driver().create_kernel,
                           programs_->get(launch.source, launch.registers), launch.entry);
      found = kernels_.emplace(key, Owned(made, driver().release_kernel)).first;
    }
    return found->second.get();
  }

  const opencl::Driver* driver_ = &driver();
  Owned queue_;
  std::shared_ptr<Programs> programs_;
  std::map<KernelKey, Owned> kernels_;
  std::deque<Upload> uploads_;
};

class OpenClDevice : public DeviceHandle {
 public:
  OpenClDevice(std::size_t index, Handle device)
      : DeviceHandle(SYLVITE_OPENCL, concat("opencl:", index),
                     text_property(device, opencl::device_name), architecture(device)),
        device_(device) {
    info_.is_gpu = is_gpu(device) ? 1 : 0;
    info_.memory_bytes = property<std::uint64_t>(device, opencl::device_global_memory);
    info_.max_block_threads =
        static_cast<int>(property<std::size_t>(device, opencl::device_max_work_group_size));
    info_.max_shared_bytes =
        static_cast<int>(property<std::uint64_t>(device, opencl::device_local_memory));
  }

  [[nodiscard]] Handle native() const { return device_; }

  // These queues share one OpenCL context, and so their buffers and programs.
  std::unique_ptr<Queue> open_queue() override {
    const std::scoped_lock lock(mutex_);
    if (!programs_) {
      Handle context = create("open the device", driver().create_context, nullptr, 1, &device_,
                              nullptr, nullptr);
      programs_ = std::make_shared<Programs>(context, device_);
    }
    return std::make_unique<OpenClQueue>(
        create("create a queue", driver().create_queue, programs_->context(), device_, 0),
        programs_);
  }

 private:
  Handle device_;
  std::mutex mutex_;
  std::shared_ptr<Programs> programs_;
};

DeviceList find_devices() {
  DeviceList list{{}, "no OpenCL platform has a device"};
  try {
    std::vector<Handle> found;
    for (Handle platform : opencl::query_list(driver().platforms)) {
      const auto devices = opencl::query_list(driver().devices, platform, opencl::all_devices);
      found.insert(found.end(), devices.begin(), devices.end());
    }
    // The loader may list a CPU platform first.
    std::stable_partition(found.begin(), found.end(), is_gpu);
    for (Handle device : found)
      list.devices.push_back(new OpenClDevice(list.devices.size(), device));
  } catch (const Error& error) {
    list.why_empty = error.what();
  }
  return list;
}

}  // namespace

const DeviceList& opencl_devices() {
  static const auto* list = new DeviceList(find_devices());
  return *list;
}

OpenQueue adopt_opencl_queue(void* queue) {
  require(queue != nullptr, "queue is null");
  const auto properties =
      query<std::uint64_t>(driver().queue_info, queue, opencl::queue_properties);
  require((properties & opencl::out_of_order_queue) == 0, "queue must be an in-order queue");
  auto* device = query<Handle>(driver().queue_info, queue, opencl::queue_device);
  auto* context = query<Handle>(driver().queue_info, queue, opencl::queue_context);

  for (DeviceHandle* known : opencl_devices().devices) {
    if (dynamic_cast<OpenClDevice&>(*known).native() != device) continue;
    auto programs = std::make_shared<Programs>(context, device);
    check(driver().retain_queue(queue), "retain the queue");
    return {&known->info(), std::make_unique<OpenClQueue>(queue, std::move(programs))};
  }
  fail(SYLVITE_UNAVAILABLE, "queue is on a sub-device, which sylvite cannot use");
}

}  // namespace sylvite::detail
