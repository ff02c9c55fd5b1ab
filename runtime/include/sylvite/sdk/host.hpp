// All that the library offers to code which was compiled apart from it: a pack, or an operator's
// own static library. It is a table, because a pack cannot link against a static library. Drivers
// use it through driver.hpp.
#pragma once

#include <cstddef>
#include <cstdint>

#include "sylvite/sdk/choice.hpp"

namespace sylvite::sdk {

// A kernel's launch, as generated code describes it.
struct KernelLaunch {
  void* source;
  const char* entry;
  int blocks[3];
  int threads[3];
  int shared_bytes;
  const std::size_t* sizes;  // Of the arguments, ending with 0. Null if there are `types`.
  const void* types;         // What Metal gives in place of the sizes.
  void* const* values;
  const std::int8_t* is_buffer;
};

// What generated code calls. `invocation` is the first argument of the generated function.
struct Hooks {
  void (*error)(void* invocation, const char* message);
  int (*parallel_for)(void* invocation, int (*task)(void*, int, std::uint8_t*), int first,
                      int count, std::uint8_t* closure);
  int (*take_source)(void* invocation, void** state, const char* blob, int size);
  int (*run_kernel)(void* invocation, const KernelLaunch& launch);
  int (*buffer_origin)(const void* buffer);
  const void* device_interface;
};

// None of these throws. After a failure, sylvite_last_error has the message.
struct Host {
  // This stays first in every release. It refuses a catalog of another ABI version.
  sylvite_status (*call_function)(const Catalog& catalog, std::size_t function,
                                  const Argument* arguments, sylvite_context* context,
                                  sylvite_call* call);
  // Checks the inputs and the scalars, and gives each output as a dense view with no data.
  sylvite_status (*describe_outputs)(const Function& function, const Argument* arguments,
                                     Tensor* outputs);
  // Loads the pack that sylvite_add_operator made. The operator stays until the process ends.
  sylvite_status (*load_operator)(const char* file, const Operator** loaded);

  // For a driver. driver.hpp documents them.
  const Device* (*device)(RunningCall* call);
  sylvite_status (*choose)(RunningCall* call, const Catalog& catalog, double size, Judge judge,
                           const Kernel** kernel, void* spec, void* knobs);
  sylvite_status (*scratch)(RunningCall* call, DType dtype, int rank, const std::int64_t* shape,
                            const Tensor** scratch);
  sylvite_status (*start)(RunningCall* call, bool* launches);
  sylvite_status (*constant)(RunningCall* call, const Tensor& on_host, Tensor* on_device);
  sylvite_status (*launch)(RunningCall* call, const Kernel& kernel, const ArgumentValues& arguments,
                           int registers);
  sylvite_status (*fail)(sylvite_status status, const char* message);

  // The functions of core.h that a driver in a pack may call.
  decltype(&sylvite_last_error) last_error;
  decltype(&sylvite_tensor_dense) tensor_dense;
  decltype(&sylvite_dtype_size) dtype_size;

  const Hooks* hooks;
};

}  // namespace sylvite::sdk

extern "C" const sylvite::sdk::Host* sylvite_sdk_host();
