#include "autotune/dispatch.h"

#include <algorithm>

#include "runtime/core/context.h"
#include "runtime/core/devices.h"
#include "runtime/core/error.h"
#include "runtime/core/tuning_choice.h"

namespace sylvite::tune {

const BuiltOperator& operator_named(const std::string& name) {
  std::string known;
  for (const BuiltOperator& op : build_info().operators) {
    if (op.name == name) return op;
    known += (known.empty() ? "" : ", ") + op.name;
  }
  throw std::runtime_error("there is no operator '" + name + "' to tune; this build has " +
                           (known.empty() ? "none" : known));
}

DeviceInfo local_device(const std::string& name) {
  const Device& device = detail::find_device(name).info();
  return {device.id,         device.name,        device.architecture,
          limits_of(device), device.is_gpu != 0, device.memory_bytes};
}

DeviceInfo remote_device(const std::string& backend) {
  detail::require(backend == "cuda" || backend == "opencl",
                  "a remote device is cuda or opencl, not '", backend, "'");
  const DeviceLimits limits = backend == "cuda" ? DeviceLimits{SYLVITE_CUDA, 1024, 227 * 1024, 999}
                                                : DeviceLimits{SYLVITE_OPENCL, 1024, 64 * 1024};
  detail::require_built(limits.backend);
  return {backend, "", "", limits, true, 0};
}

Context posing_as(const DeviceInfo& device) {
  // Not by name, as the build may have left the CPU back end out.
  const Context context = detail::is_built(SYLVITE_CPU) ? Context("cpu") : Context(device.id);
  context.get()->device = {device.limits.backend,       device.id.c_str(),
                           device.name.c_str(),         device.architecture.c_str(),
                           device.is_gpu ? 1 : 0,       device.memory_bytes,
                           device.limits.block_threads, device.limits.shared_bytes};
  return context;
}

sylvite_status call_without_data(const Context& context, const Problem& problem,
                                 sylvite_call& request) {
  const auto placed = [&](Tensors tensors) {
    for (Tensor& tensor : tensors) tensor.location = context.device().backend;
    return tensors;
  };
  return problem.call(context.get(), &request, placed(problem.inputs), placed(problem.outputs));
}

std::vector<Choice> dispatch(const Context& context, const std::string& op,
                             const std::string& call) {
  const std::unique_ptr<Problem> problem = operator_named(op).plugin().timed(context, call);
  sylvite_call request{};
  request.action = SYLVITE_PLAN;
  check(call_without_data(context, *problem, request));

  std::vector<Choice> choices;
  for (const detail::Pick& pick : context.get()->picks) {
    const detail::Kernel& kernel = *pick.kernel;
    const auto same = [&](const Choice& known) { return known.variant == kernel.variant; };
    if (op != pick.operator_name || std::any_of(choices.begin(), choices.end(), same)) continue;
    choices.push_back({kernel.variant, kernel.spec, parse_assignments(kernel.knobs), pick.size});
  }
  return choices;
}

std::vector<detail::Kernel> built_kernels(const std::string& op, const std::string& variant,
                                          const Device& device) {
  std::vector<detail::Kernel> kernels;
  for (const detail::Catalog* catalog : detail::catalogs()) {
    if (op != catalog->operator_name) continue;
    for (const detail::Kernel& kernel : catalog->kernels) {
      if (variant == kernel.variant && detail::runs_on(kernel, device)) kernels.push_back(kernel);
    }
  }
  return kernels;
}

detail::Kernel default_kernel(const std::string& op, const std::string& variant,
                              const Device& device) {
  // The catalog lists the best level of CPU first.
  for (const detail::Kernel& kernel : built_kernels(op, variant, device)) {
    if (kernel.tuning.is_default()) return kernel;
  }
  throw std::runtime_error("this build has no variant " + variant + " for " + device.id);
}

}  // namespace sylvite::tune
