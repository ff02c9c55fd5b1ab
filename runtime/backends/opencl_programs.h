// What an OpenCL device says of itself, and the programs that are built for it.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "runtime/backends/opencl_driver.h"

namespace sylvite::detail::opencl {

template <class Value>
Value property(cl_device_id device, cl_device_info which) {
  return query<Value>(driver().clGetDeviceInfo, device, which);
}

inline std::string text_property(cl_device_id device, cl_device_info which) {
  return query_text(driver().clGetDeviceInfo, device, which);
}

inline bool has_extension(cl_device_id device, const char* name) {
  return text_property(device, CL_DEVICE_EXTENSIONS).find(name) != std::string::npos;
}

// 90 for sm_90, and 0 for a device that is not NVIDIA's.
inline unsigned nvidia_capability(cl_device_id device) {
  if (!has_extension(device, "cl_nv_device_attribute_query")) return 0;
  return (10 * property<cl_uint>(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV)) +
         property<cl_uint>(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
}

// The programs built for one device in one OpenCL context.
class Programs {
 public:
  Programs(cl_context context, cl_device_id device)
      : context_(context), device_(device), capability_(nvidia_capability(device)) {}
  [[nodiscard]] cl_context context() const { return context_; }
  [[nodiscard]] cl_device_id device() const { return device_; }

  cl_program get(const char* source, int registers) {
    const std::scoped_lock lock(mutex_);
    // Only NVIDIA's compiler takes a cap, so elsewhere one program serves every cap.
    const std::pair<const void*, int> key{source, capability_ >= 75 ? registers : 0};
    auto found = programs_.find(key);
    if (found == programs_.end()) found = programs_.emplace(key, build(source, registers)).first;
    return found->second.get();
  }

 private:
  [[nodiscard]] std::string options(int registers) const {
    // Halide's source asks for these macros. There are no constant arguments, because a tensor may
    // start anywhere in its buffer.
    std::string text = "-w -D MAX_CONSTANT_BUFFER_SIZE=0 -D MAX_CONSTANT_ARGS=0";
    // From sm_75 on, the kernels may use NVIDIA's instructions as they do on CUDA.
    if (capability_ < 75) return text;
    text += " -D SYLVITE_PTX";
    if (registers > 0) text += concat(" -cl-nv-maxrregcount=", registers);
    return text;
  }

  Owned<cl_program> build(const char* source, int registers) const {
    const Driver& api = driver();
    Owned<cl_program> program(
        create("read a kernel", api.clCreateProgramWithSource, context_, 1, &source, nullptr),
        api.clReleaseProgram);
    const std::string flags = options(registers);
    if (api.clBuildProgram(program.get(), 1, &device_, flags.c_str(), nullptr, nullptr) != 0) {
      fail(SYLVITE_DEVICE_ERROR, "OpenCL failed to compile a kernel: ",
           query_text(api.clGetProgramBuildInfo, program.get(), device_, CL_PROGRAM_BUILD_LOG));
    }
    return program;
  }

  cl_context context_;
  cl_device_id device_;
  unsigned capability_;
  std::mutex mutex_;
  std::map<std::pair<const void*, int>, Owned<cl_program>> programs_;
};

}  // namespace sylvite::detail::opencl
