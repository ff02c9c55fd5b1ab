// An OpenCL layer that takes abilities away from the devices below it. The loader inserts it when
// OPENCL_LAYERS names it, and these variables say what is missing:
//   LESSER_DEVICE_NO_FLOAT64   If set, there is no float64, as on Intel's Iris Xe and Arc.
//   LESSER_DEVICE_KERNEL_LIMIT A kernel may have this many threads a block, although the device
//                              claims more, as on Mali and Adreno.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <string>

namespace {

const cl_icd_dispatch* below;

// NOLINTBEGIN(concurrency-mt-unsafe): nothing changes the environment.
const bool lacks_float64 = std::getenv("LESSER_DEVICE_NO_FLOAT64") != nullptr;
const char* const kernel_limit_text = std::getenv("LESSER_DEVICE_KERNEL_LIMIT");
// NOLINTEND(concurrency-mt-unsafe)
const size_t kernel_limit =
    kernel_limit_text ? std::strtoul(kernel_limit_text, nullptr, 10) : SIZE_MAX;

cl_int device_info(cl_device_id device, cl_device_info which, size_t size, void* value,
                   size_t* full_size) {
  const cl_int status = below->clGetDeviceInfo(device, which, size, value, full_size);
  if (status != CL_SUCCESS || !value || !lacks_float64) return status;
  if (which == CL_DEVICE_DOUBLE_FP_CONFIG || which == CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE ||
      which == CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE) {
    std::memset(value, 0, size);
  } else if (which == CL_DEVICE_EXTENSIONS) {
    const char* const name = "cl_khr_fp64";
    char* found = std::strstr(static_cast<char*>(value), name);
    if (found) std::fill_n(found, std::strlen(name), ' ');
  }
  return status;
}

// Some compilers refuse the extension's pragma, even in a kernel that has no use for the type.
cl_program create_program(cl_context context, cl_uint count, const char** parts,
                          const size_t* lengths, cl_int* status) {
  std::string source;
  for (cl_uint i = 0; i < count; ++i) {
    source.append(parts[i], lengths && lengths[i] != 0 ? lengths[i] : std::strlen(parts[i]));
  }
  const auto has = [&](const char* word) { return source.find(word) != std::string::npos; };
  if (lacks_float64 && (has("cl_khr_fp64") || has("double"))) {
    source = "#error \"this device has no float64\"\n";
  }
  const char* whole = source.c_str();
  return below->clCreateProgramWithSource(context, 1, &whole, nullptr, status);
}

cl_int kernel_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info which,
                   size_t size, void* value, size_t* full_size) {
  const cl_int status =
      below->clGetKernelWorkGroupInfo(kernel, device, which, size, value, full_size);
  if (status == CL_SUCCESS && value && which == CL_KERNEL_WORK_GROUP_SIZE) {
    size_t& threads = *static_cast<size_t*>(value);
    threads = std::min(threads, kernel_limit);
  }
  return status;
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t* offset,
              const size_t* grid, const size_t* block, cl_uint wait_count, const cl_event* waits,
              cl_event* event) {
  size_t threads = 1;
  for (cl_uint d = 0; block && d < rank; ++d) threads *= block[d];
  if (threads > kernel_limit) return CL_INVALID_WORK_GROUP_SIZE;
  return below->clEnqueueNDRangeKernel(queue, kernel, rank, offset, grid, block, wait_count, waits,
                                       event);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the loader looks for these names.
cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void* param_value,
                      size_t* param_value_size_ret) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version)) {
    return CL_INVALID_VALUE;
  }
  if (param_value) std::memcpy(param_value, &version, sizeof version);
  if (param_value_size_ret) *param_value_size_ret = sizeof version;
  return CL_SUCCESS;
}

// The loader passes on the calls whose entries stay null.
cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                   cl_uint* num_entries_ret, const cl_icd_dispatch** layer_dispatch_ret) {
  static cl_icd_dispatch own{};
  own.clGetDeviceInfo = device_info;
  own.clCreateProgramWithSource = create_program;
  own.clGetKernelWorkGroupInfo = kernel_info;
  own.clEnqueueNDRangeKernel = launch;
  below = target_dispatch;
  *layer_dispatch_ret = &own;
  *num_entries_ret = std::min<cl_uint>(num_entries, sizeof own / sizeof(void*));
  return CL_SUCCESS;
}
// NOLINTEND(readability-identifier-naming)
