// Every operator's small workload, and the same with ten times the data.
#include "apps/bench/harness.h"
#include "autotune/dispatch.h"
#include "autotune/lab/staged_problem.h"
#include "runtime/core/error.h"
#include "runtime/core/tensor.h"

namespace sylvite::bench {
namespace {

std::int64_t input_bytes(const tune::Plugin& plugin, const std::string& call) {
  std::int64_t bytes = 0;
  detail::guarded([&] {
    const auto problem = plugin.timed(Context("cpu"), call);
    for (const Tensor& input : problem->inputs) bytes += detail::byte_range(input).size();
  });
  return bytes;
}

// The last field that is a size, times ten.
std::string tenfold(const tune::Plugin& plugin, const std::string& call) {
  std::string larger = call;
  for (const auto& [field, value] : parse_assignments(call)) {
    const std::string changed = detail::concat(call, ",", field, ":", value, "0");
    if (input_bytes(plugin, changed) >= 5 * input_bytes(plugin, call)) larger = changed;
  }
  return larger;
}

void add_size(const Device& device, const tune::BuiltOperator& op, const std::string& call,
              bool larger) {
  add("growth", device, op.name, larger ? "10x" : "1x", [=](auto& state, const Context& context) {
    const std::string sized = larger ? tenfold(op.plugin(), call) : call;
    auto problem = op.plugin().timed(context, sized);
    sylvite_call plan{};
    plan.action = SYLVITE_PLAN;
    check(tune::call_without_data(context, *problem, plan));
    state.counters["workspace"] = static_cast<double>(plan.workspace_bytes);
    state.SetLabel(context.device().name + ("; " + sized));

    tune::StagedProblem staged(context, std::move(problem), true);
    staged.check("");
    time_calls(state, context, [&](int /*call*/) { staged.launch(""); });
  });
}

void add_all(const Device& device) {
  for (const tune::BuiltOperator& op : tune::build_info().operators) {
    for (const tune::BuiltWorkload& workload : op.workloads) {
      if (workload.on != "cpu") continue;
      for (const bool larger : {false, true}) add_size(device, op, workload.call, larger);
      break;
    }
  }
}

const Suite suite(add_all);

}  // namespace
}  // namespace sylvite::bench
