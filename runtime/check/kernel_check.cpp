#include "runtime/check/kernel_check.h"

#include <algorithm>
#include <list>
#include <set>

#include "runtime/check/staged_problem.h"
#include "runtime/core/context.h"
#include "runtime/core/device_fit.h"
#include "runtime/core/error.h"
#include "runtime/core/registry.h"
#include "runtime/core/tensor.h"

namespace sylvite::checker {
namespace {

// None if the workload has no such field, or no such value for it.
Problems awkward(const Context& context, const ProblemFactory& factory,
                 const std::string& call) try {
  return factory.awkward(context, call);
} catch (const std::invalid_argument&) {
  return {};
} catch (const Error& error) {
  if (error.status() != SYLVITE_INVALID_ARGUMENT) throw;
  return {};
}

void check_unguarded(const Context& context, Problem& problem, const char* variant) {
  std::list<std::vector<char>> host_memory;
  std::list<Array> device_memory;
  const auto place = [&](Tensors& on_host, Tensors& on_device) {
    for (std::size_t i = 0; i < on_host.size(); ++i) {
      const std::int64_t bytes = detail::byte_range(on_host[i]).size();
      on_host[i].data = host_memory.emplace_back(bytes).data();
      device_memory.push_back(context.allocate(SYLVITE_UINT8, {bytes}));
      on_device[i].data = device_memory.back().tensor().data;
      on_device[i].location = context.device().backend;
    }
  };
  Tensors given = problem.inputs, in = given, taken = problem.outputs, out = taken;
  place(given, in);
  place(taken, out);
  const auto call = [&](sylvite_context* on, sylvite_call* request) {
    return problem.call(on, request, in, out);
  };
  problem.prepare(given);
  const std::size_t needed = context.workspace_size(call, {nullptr, 0, variant});
  const Array workspace = context.allocate(SYLVITE_UINT8, {static_cast<std::int64_t>(needed)});

  for (std::size_t i = 0; i < in.size(); ++i) context.copy(given[i], in[i]);
  context.run(call, {workspace.tensor().data, needed, variant});
  for (std::size_t i = 0; i < out.size(); ++i) context.copy(out[i], taken[i]);
  const std::string mismatch = problem.mismatch(taken);
  if (!mismatch.empty()) throw std::runtime_error(mismatch);
}

// A driver may choose a kernel and then not launch it, so the check wraps the kernel's entry point.
thread_local struct {
  int (*entry)(void**);
  bool launched;
} watched;

}  // namespace

std::vector<detail::Kernel> kernels_for(const BuiltOperator& op, const Device& device) {
  std::vector<detail::Kernel> kernels;
  std::map<std::string_view, const detail::RegisteredVariant*> by_name;
  for (const auto& variant : detail::registered_variants(*op.catalog, device.backend)) {
    by_name[variant.name] = &variant;
  }
  for (const auto& [name, variant] : by_name) {
    // The catalog lists the best level of CPU first. A pack's kernel is other code than the
    // library's, even with the same knobs.
    std::set<std::pair<std::string, std::string>> schedules;
    for (const detail::Kernel& kernel : variant->kernels) {
      const detail::Tuning& tuning = kernel.tuning;
      const bool applies =
          tuning.is_default() || std::string(tuning.architecture) == device.architecture;
      if (kernel.entry && applies && detail::runs_on(kernel, device) &&
          schedules.emplace(kernel.knobs, tuning.pack).second) {
        kernels.push_back(kernel);
      }
    }
  }
  return kernels;
}

Problems problems_for(const Context& context, const BuiltOperator& op, const detail::Kernel& kernel,
                      std::string* unavailable) {
  // Where a workload has a field of the same name as the spec, such as a type, it takes the spec's
  // value. That is how a few workloads reach every variant.
  std::string shared;
  for (const auto& [name, value] : parse_assignments(kernel.spec)) {
    const std::string field = std::string(name).append(":").append(value);
    if (!awkward(context, op.problems, field).empty()) shared += "," + field;
  }

  const auto misfit = [&](const std::unique_ptr<Problem>& problem) {
    sylvite_call request{};
    request.action = SYLVITE_PLAN;
    request.variants = kernel.variant;
    const sylvite_status status = call_without_data(context, *problem, request);
    if (status == SYLVITE_UNAVAILABLE && unavailable && unavailable->empty()) {
      *unavailable = sylvite_last_error();
    }
    return status != SYLVITE_OK;
  };
  for (const std::string& changes : {shared, std::string()}) {
    for (const BuiltWorkload& workload : op.workloads) {
      Problems problems = awkward(context, op.problems, workload.call + changes);
      problems.erase(std::remove_if(problems.begin(), problems.end(), misfit), problems.end());
      if (!problems.empty()) return problems;
    }
  }
  return {};
}

KernelCheck check_kernel(const Context& context, const BuiltOperator& op,
                         const detail::Kernel& kernel, CheckOptions options) {
  KernelCheck result;
  context.get()->overrides = {kernel};
  context.get()->overrides[0].entry = [](void** arguments) {
    watched.launched = true;
    return watched.entry(arguments);
  };
  try {
    const std::string shortfall = detail::shortfall(kernel, *context.get());
    if (!shortfall.empty()) detail::fail(SYLVITE_UNAVAILABLE, "it ", shortfall);
    Problems problems = problems_for(context, op, kernel, &result.skipped);
    for (auto& problem : problems) {
      watched = {kernel.entry, false};
      if (options.guarded) {
        StagedProblem(context, std::move(problem), false).check(kernel.variant);
      } else {
        check_unguarded(context, *problem, kernel.variant);
      }
      result.calls += watched.launched ? 1 : 0;
      if (options.quick && watched.launched) break;
    }
  } catch (const std::exception& error) {
    const auto* from_library = dynamic_cast<const Error*>(&error);
    if (from_library && from_library->status() == SYLVITE_UNAVAILABLE) {
      result.skipped = error.what();
    } else {
      ++result.calls;
      result.failure = error.what();
    }
  }
  if (result.calls > 0) {
    result.skipped.clear();
  } else if (result.skipped.empty()) {
    result.skipped = "none of the operator's test problems launches it";
  }
  context.get()->overrides.clear();
  return result;
}

}  // namespace sylvite::checker
