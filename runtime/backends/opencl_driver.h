// The part of OpenCL 1.2 that sylvite uses, declared here so that no SDK is needed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "runtime/backends/shared_library.h"

namespace sylvite::detail::opencl {

using Result = int;
using Handle = void*;  // Any OpenCL object.
using std::size_t;

inline constexpr Result allocation_failure = -4;
inline constexpr Result out_of_host_memory = -6;
inline constexpr Result invalid_buffer_size = -61;
inline constexpr std::uint64_t all_devices = 0xFFFFFFFF;
inline constexpr std::uint64_t gpu_device = 4;
inline constexpr std::uint64_t out_of_order_queue = 1;
inline constexpr std::uint64_t read_write_memory = 1;
inline constexpr int complete = 0;
inline constexpr unsigned device_type = 0x1000;
inline constexpr unsigned device_max_work_group_size = 0x1004;
inline constexpr unsigned device_global_memory = 0x101F;
inline constexpr unsigned device_local_memory = 0x1023;
inline constexpr unsigned device_name = 0x102B;
inline constexpr unsigned device_vendor = 0x102C;
inline constexpr unsigned device_extensions = 0x1030;
inline constexpr unsigned device_nvidia_major = 0x4000;
inline constexpr unsigned device_nvidia_minor = 0x4001;
inline constexpr unsigned queue_context = 0x1090;
inline constexpr unsigned queue_device = 0x1091;
inline constexpr unsigned queue_properties = 0x1093;
inline constexpr unsigned memory_size = 0x1102;
inline constexpr unsigned memory_context = 0x1106;
inline constexpr unsigned program_build_log = 0x1183;
inline constexpr unsigned event_status = 0x11D3;
inline constexpr unsigned buffer_region = 0x1220;

using Query = Result (*)(Handle, unsigned, size_t, void*, size_t*);
using Count = Result (*)(Handle);

struct Driver {
  SharedLibrary library{"libOpenCL.so.1"};

  Result (*platforms)(unsigned, Handle*, unsigned*) = library["clGetPlatformIDs"];
  Result (*devices)(Handle, std::uint64_t, unsigned, Handle*,
                    unsigned*) = library["clGetDeviceIDs"];
  Query device_info = library["clGetDeviceInfo"];

  Handle (*create_context)(const void*, unsigned, const Handle*, void*, void*,
                           Result*) = library["clCreateContext"];
  Handle (*create_queue)(Handle, Handle, std::uint64_t, Result*) = library["clCreateCommandQueue"];
  Query queue_info = library["clGetCommandQueueInfo"];
  Count retain_queue = library["clRetainCommandQueue"];
  Count release_queue = library["clReleaseCommandQueue"];
  Result (*finish)(Handle) = library["clFinish"];

  Handle (*create_buffer)(Handle, std::uint64_t, size_t, void*,
                          Result*) = library["clCreateBuffer"];
  Handle (*create_sub_buffer)(Handle, std::uint64_t, unsigned, const void*,
                              Result*) = library["clCreateSubBuffer"];
  Query memory_info = library["clGetMemObjectInfo"];
  Count release_memory = library["clReleaseMemObject"];
  Result (*write)(Handle, Handle, unsigned, size_t, size_t, const void*, unsigned, const Handle*,
                  Handle*) = library["clEnqueueWriteBuffer"];
  Result (*read)(Handle, Handle, unsigned, size_t, size_t, void*, unsigned, const Handle*,
                 Handle*) = library["clEnqueueReadBuffer"];
  Result (*copy)(Handle, Handle, Handle, size_t, size_t, size_t, unsigned, const Handle*,
                 Handle*) = library["clEnqueueCopyBuffer"];
  Query event_info = library["clGetEventInfo"];
  Count release_event = library["clReleaseEvent"];

  Handle (*create_program)(Handle, unsigned, const char* const*, const size_t*,
                           Result*) = library["clCreateProgramWithSource"];
  Result (*build_program)(Handle, unsigned, const Handle*, const char*, void*,
                          void*) = library["clBuildProgram"];
  Result (*build_info)(Handle, Handle, unsigned, size_t, void*,
                       size_t*) = library["clGetProgramBuildInfo"];
  Count release_program = library["clReleaseProgram"];
  Handle (*create_kernel)(Handle, const char*, Result*) = library["clCreateKernel"];
  Count release_kernel = library["clReleaseKernel"];
  Result (*set_argument)(Handle, unsigned, size_t, const void*) = library["clSetKernelArg"];
  Result (*launch)(Handle, Handle, unsigned, const size_t*, const size_t*, const size_t*, unsigned,
                   const Handle*, Handle*) = library["clEnqueueNDRangeKernel"];
};

// Throws if there is no driver.
inline const Driver& driver() {
  static const Driver loaded;
  return loaded;
}

inline void check(Result result, const char* doing) {
  if (result == 0) return;
  const bool memory =
      result == allocation_failure || result == out_of_host_memory || result == invalid_buffer_size;
  fail(memory ? SYLVITE_OUT_OF_MEMORY : SYLVITE_DEVICE_ERROR, "OpenCL failed to ", doing,
       ": error ", result);
}

template <class Value>
Value query(Query function, Handle object, unsigned which) {
  Value value{};
  check(function(object, which, sizeof(Value), static_cast<void*>(&value), nullptr),
        "describe an object");
  return value;
}

// For the calls that end in (capacity, text, length).
template <class Function, class... Arguments>
std::string query_text(Function function, Arguments... arguments) {
  size_t length = 0;
  check(function(arguments..., 0, nullptr, &length), "describe an object");
  std::vector<char> text(length + 1);
  check(function(arguments..., length, text.data(), nullptr), "describe an object");
  return text.data();
}

// For the calls that end in (capacity, handles, count). They report an empty list as an error.
template <class Function, class... Arguments>
std::vector<Handle> query_list(Function function, Arguments... arguments) {
  unsigned count = 0;
  if (function(arguments..., 0, nullptr, &count) != 0 || count == 0) return {};
  std::vector<Handle> handles(count);
  check(function(arguments..., count, handles.data(), nullptr), "list devices");
  return handles;
}

// For the calls that return an object and end in a pointer to their result.
template <class Function, class... Arguments>
Handle create(const char* doing, Function function, Arguments... arguments) {
  Result result = 0;
  Handle object = function(arguments..., &result);
  check(result, doing);
  return object;
}

}  // namespace sylvite::detail::opencl
