#include <algorithm>
#include <deque>
#include <map>
#include <mutex>
#include <tuple>

#include "runtime/backends/backends.h"
#include "runtime/backends/opencl_programs.h"

namespace sylvite::detail {
namespace {

using namespace opencl;

cl_mem as_buffer(void* data) { return static_cast<cl_mem>(data); }

bool is_gpu(cl_device_id device) {
  return (property<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
}

// Devices of one architecture share tunings. OpenCL has no query for it, and one vendor's GPUs
// differ too much to share, so outside NVIDIA it is the device's name. AMD's driver gives the
// architecture as the name, followed by features: "gfx90a:sramecc+:xnack-".
std::string architecture(cl_device_id device) {
  if (const unsigned capability = nvidia_capability(device)) return concat("sm_", capability);
  const std::string name = text_property(device, CL_DEVICE_NAME);
  return name.substr(0, name.find(':'));
}

class OpenClQueue : public Queue {
 public:
  // Takes over one reference to `queue`.
  OpenClQueue(cl_command_queue queue, std::shared_ptr<Programs> programs)
      : queue_(queue, driver().clReleaseCommandQueue),
        programs_(std::move(programs)),
        has_float64_(has_extension(programs_->device(), "cl_khr_fp64")),
        is_nvidia_(nvidia_capability(programs_->device()) != 0) {}

  // Some drivers crash when the process ends with work in flight.
  ~OpenClQueue() override { driver_->clFinish(queue_.get()); }

  [[nodiscard]] void* native() const override { return queue_.get(); }

  void* allocate(std::size_t bytes) override {
    // Some drivers promise any size, and fail only at the first use.
    if (bytes > property<std::uint64_t>(programs_->device(), CL_DEVICE_GLOBAL_MEM_SIZE)) {
      fail(SYLVITE_OUT_OF_MEMORY, "cannot allocate ", bytes, " bytes: the device has fewer");
    }
    return create(concat("allocate ", bytes, " bytes").c_str(), driver().clCreateBuffer,
                  programs_->context(), CL_MEM_READ_WRITE, bytes, nullptr);
  }
  void release(void* data) noexcept override { driver_->clReleaseMemObject(as_buffer(data)); }

  void check_access(const Tensor& tensor, const char* name) override {
    const auto context =
        query<cl_context>(driver().clGetMemObjectInfo, as_buffer(tensor.data), CL_MEM_CONTEXT);
    require(context == programs_->context(), name, " belongs to another OpenCL context");
    require_inside(
        tensor, name,
        query<int64_t>(driver().clGetMemObjectInfo, as_buffer(tensor.data), CL_MEM_SIZE));
  }

  void upload(const void* source, Address destination, std::size_t bytes) override {
    // A blocking write waits for the whole queue, so small arrays go from a copy of their own.
    constexpr std::size_t small = 1 << 20;
    if (bytes > small) return write(source, destination, bytes, nullptr);
    while (!uploads_.empty() && is_finished(uploads_.front().event.get())) uploads_.pop_front();
    Upload& upload = uploads_.emplace_back(
        Upload{{static_cast<const char*>(source), bytes}, {nullptr, driver().clReleaseEvent}});
    cl_event event = nullptr;
    write(upload.bytes.data(), destination, bytes, &event);
    upload.event.reset(event);
  }

  void download(Address source, void* destination, std::size_t bytes) override {
    check(driver().clEnqueueReadBuffer(queue_.get(), as_buffer(source.data), 1, source.offset,
                                       bytes, destination, 0, nullptr, nullptr),
          "copy to the host");
  }

  void copy(Address source, Address destination, std::size_t bytes) override {
    check(driver().clEnqueueCopyBuffer(queue_.get(), as_buffer(source.data),
                                       as_buffer(destination.data), source.offset,
                                       destination.offset, bytes, 0, nullptr, nullptr),
          "copy");
  }

  void launch(const GpuLaunch& launch) override {
    cl_kernel function = kernel(launch);
    if (launch.compile_only) return;

    unsigned index = 0;
    std::vector<Owned<cl_mem>> windows;
    for (const GpuLaunch::Parameter& parameter : launch.parameters) {
      cl_mem buffer = as_buffer(parameter.buffer.data);
      if (parameter.window != 0)
        buffer = windows.emplace_back(tail_of(buffer, parameter.window)).get();
      const void* value = parameter.scalar ? parameter.scalar : static_cast<const void*>(&buffer);
      check(driver().clSetKernelArg(function, index++, parameter.size, value),
            "set a kernel's argument");
    }
    check(driver().clSetKernelArg(function, index, std::max(launch.shared_bytes, 1), nullptr),
          "give a kernel local memory");

    std::array<std::size_t, 3> local{};
    std::array<std::size_t, 3> global{};
    for (std::size_t d = 0; d < 3; ++d) {
      local[d] = launch.threads[d];
      global[d] = local[d] * launch.blocks[d];
    }
    check(driver().clEnqueueNDRangeKernel(queue_.get(), function, 3, nullptr, global.data(),
                                          local.data(), 0, nullptr, nullptr),
          "launch a kernel");
  }

  void synchronize() override { check(driver().clFinish(queue_.get()), "finish its work"); }

  [[nodiscard]] bool has_float64() const override { return has_float64_; }
  // NVIDIA's driver reports 256 for every kernel, and yet launches larger blocks.
  [[nodiscard]] bool limits_each_kernel() const override { return !is_nvidia_; }

  int block_thread_limit(const char* source) override {
    std::vector<Owned<cl_kernel>> kernels;
    for (cl_kernel each :
         query_list<cl_kernel>(driver().clCreateKernelsInProgram, programs_->get(source, 0))) {
      kernels.emplace_back(each, driver().clReleaseKernel);
    }
    std::size_t least = INT_MAX;
    for (const Owned<cl_kernel>& each : kernels) {
      least = std::min(least, query<std::size_t>(driver().clGetKernelWorkGroupInfo, each.get(),
                                                 programs_->device(), CL_KERNEL_WORK_GROUP_SIZE));
    }
    return static_cast<int>(least);
  }

 private:
  using KernelKey = std::tuple<const void*, int, const void*>;

  struct Upload {
    std::string bytes;
    Owned<cl_event> event;  // Null if the write was refused.
  };

  static bool is_finished(cl_event event) {
    return !event || query<int>(driver().clGetEventInfo, event,
                                CL_EVENT_COMMAND_EXECUTION_STATUS) <= CL_COMPLETE;
  }

  static Owned<cl_mem> tail_of(cl_mem buffer, std::size_t start) {
    const auto size = query<std::size_t>(driver().clGetMemObjectInfo, buffer, CL_MEM_SIZE);
    const cl_buffer_region region{start, size - start};
    return {create("reach past 2 GiB of a buffer", driver().clCreateSubBuffer, buffer, 0,
                   CL_BUFFER_CREATE_TYPE_REGION, &region),
            driver().clReleaseMemObject};
  }

  // Blocks unless it is given an event to fill in.
  void write(const void* source, Address destination, std::size_t bytes, cl_event* event) const {
    check(driver().clEnqueueWriteBuffer(queue_.get(), as_buffer(destination.data), event ? 0 : 1,
                                        destination.offset, bytes, source, 0, nullptr, event),
          "copy to the device");
  }

  // A kernel object holds its arguments, so each queue has its own.
  cl_kernel kernel(const GpuLaunch& launch) {
    const KernelKey key{launch.source, launch.registers, launch.entry};
    auto found = kernels_.find(key);
    if (found == kernels_.end()) {
      cl_kernel made = create("find a kernel", driver().clCreateKernel,
                              programs_->get(launch.source, launch.registers), launch.entry);
      found = kernels_.emplace(key, Owned<cl_kernel>(made, driver().clReleaseKernel)).first;
    }
    return found->second.get();
  }

  const Driver* driver_ = &driver();
  Owned<cl_command_queue> queue_;
  std::shared_ptr<Programs> programs_;
  bool has_float64_, is_nvidia_;
  std::map<KernelKey, Owned<cl_kernel>> kernels_;
  std::deque<Upload> uploads_;
};

class OpenClDevice : public DeviceHandle {
 public:
  OpenClDevice(std::size_t index, cl_device_id device)
      : DeviceHandle(SYLVITE_OPENCL, concat("opencl:", index),
                     text_property(device, CL_DEVICE_NAME), architecture(device)),
        device_(device) {
    info_.is_gpu = is_gpu(device) ? 1 : 0;
    info_.memory_bytes = property<std::uint64_t>(device, CL_DEVICE_GLOBAL_MEM_SIZE);
    info_.max_block_threads =
        static_cast<int>(property<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE));
    info_.max_shared_bytes =
        static_cast<int>(property<std::uint64_t>(device, CL_DEVICE_LOCAL_MEM_SIZE));
  }

  [[nodiscard]] cl_device_id native() const { return device_; }

  // These queues share one OpenCL context, and so their buffers and programs.
  std::unique_ptr<Queue> open_queue() override {
    const std::scoped_lock lock(mutex_);
    if (!programs_) {
      cl_context context = create("open the device", driver().clCreateContext, nullptr, 1, &device_,
                                  nullptr, nullptr);
      programs_ = std::make_shared<Programs>(context, device_);
    }
    return std::make_unique<OpenClQueue>(
        create("create a queue", driver().clCreateCommandQueue, programs_->context(), device_, 0),
        programs_);
  }

 private:
  cl_device_id device_;
  std::mutex mutex_;
  std::shared_ptr<Programs> programs_;
};

DeviceList find_devices() {
  DeviceList list{{}, "no OpenCL platform has a device"};
  try {
    std::vector<cl_device_id> found;
    for (cl_platform_id platform : query_list<cl_platform_id>(driver().clGetPlatformIDs)) {
      const auto devices =
          query_list<cl_device_id>(driver().clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL);
      found.insert(found.end(), devices.begin(), devices.end());
    }
    // The loader may list a CPU platform first.
    std::stable_partition(found.begin(), found.end(), is_gpu);
    for (cl_device_id device : found)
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
  auto* given = static_cast<cl_command_queue>(queue);
  const auto properties =
      query<std::uint64_t>(driver().clGetCommandQueueInfo, given, CL_QUEUE_PROPERTIES);
  require((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0,
          "queue must be an in-order queue");
  auto* device = query<cl_device_id>(driver().clGetCommandQueueInfo, given, CL_QUEUE_DEVICE);
  auto* context = query<cl_context>(driver().clGetCommandQueueInfo, given, CL_QUEUE_CONTEXT);

  for (DeviceHandle* known : opencl_devices().devices) {
    if (dynamic_cast<OpenClDevice&>(*known).native() != device) continue;
    auto programs = std::make_shared<Programs>(context, device);
    check(driver().clRetainCommandQueue(given), "retain the queue");
    return {&known->info(), std::make_unique<OpenClQueue>(given, std::move(programs))};
  }
  fail(SYLVITE_UNAVAILABLE, "queue is on a sub-device, which sylvite cannot use");
}

}  // namespace sylvite::detail
