// The table of sylvite/sdk/host.hpp.
#include <cstring>

#include "runtime/core/dispatch.h"
#include "runtime/core/invocation.h"
#include "runtime/packs/loaded_operator.h"
#include "runtime/sdk/function_arguments.h"
#include "runtime/sdk/function_call.h"

namespace sylvite::detail {
namespace {

using sdk::RunningCall;

sylvite_status describe_outputs(const sdk::Function& function, const sdk::Argument* arguments,
                                Tensor* outputs) {
  return guarded([&] {
    const FunctionArguments checked(function, arguments);
    for (std::size_t i = 0; i < function.parameters.size(); ++i) {
      if (function.parameters[i].role == sdk::Role::output) *outputs++ = checked.form_of(i);
    }
  });
}

sylvite_status load_from(const char* file, const sdk::Operator** loaded) {
  return guarded([&] { *loaded = &load_operator(file); });
}

const Device* device_of(RunningCall* running) { return &running->call->device(); }

sylvite_status choose(RunningCall* running, const Catalog& catalog, double size, sdk::Judge judge,
                      const Kernel** kernel, void* spec, void* knobs) {
  return guarded([&] {
    const Picked picked = pick(*running->call, catalog, size, judge);
    *kernel = picked.kernel;
    std::memcpy(spec, picked.values->spec(), catalog.rules.spec_bytes);
    std::memcpy(knobs, picked.values->knobs(), catalog.rules.knobs_bytes);
  });
}

sylvite_status reserve_scratch(RunningCall* running, DType dtype, int rank, const int64_t* shape,
                               const Tensor** scratch) {
  return guarded([&] {
    validate(sylvite_tensor_dense(nullptr, SYLVITE_CPU, dtype, rank, shape), "scratch");
    *scratch = &running->call->scratch(dtype, rank, shape);
  });
}

sylvite_status start(RunningCall* running, bool* launches) {
  return guarded([&] { *launches = running->call->start(); });
}

sylvite_status constant(RunningCall* running, const Tensor& on_host, Tensor* on_device) {
  return guarded([&] {
    sylvite_context& context = running->call->context();
    const std::string_view bytes(host_address(on_host), byte_range(on_host).size());
    // Other tables have keys that are not their contents, and the prefix keeps the two apart.
    thread_local std::string key;
    key.assign("constant ").append(bytes);
    void* data = context.tables.get(*context.queue, key, [&] { return std::string(bytes); });
    *on_device = sylvite_tensor_dense(data, context.device.backend, on_host.dtype, on_host.rank,
                                      on_host.shape);
  });
}

sylvite_status launch_kernel(RunningCall* running, const Kernel& kernel,
                             const ArgumentValues& arguments, int registers) {
  return guarded([&] {
    launch(running->call->context(), kernel, arguments, {registers, !running->call->running()});
  });
}

sylvite_status report_failure(sylvite_status status, const char* message) {
  return guarded([&] { fail(status, message); });
}

constexpr sdk::Host host{call_function,
                         describe_outputs,
                         load_from,
                         device_of,
                         choose,
                         reserve_scratch,
                         start,
                         constant,
                         launch_kernel,
                         report_failure,
                         sylvite_last_error,
                         sylvite_tensor_dense,
                         sylvite_dtype_size,
                         &generated_code_hooks};

}  // namespace
}  // namespace sylvite::detail

const sylvite::sdk::Host* sylvite_sdk_host() { return &sylvite::detail::host; }
