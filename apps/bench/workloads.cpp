// The tuner's workloads, and each operator's small one with ten times the data.
#include <algorithm>

#include "apps/bench/harness.h"
#include "runtime/check/build_info.h"
#include "runtime/check/staged_problem.h"
#include "runtime/core/error.h"
#include "runtime/core/tensor.h"

namespace sylvite::bench {
namespace {

std::int64_t input_bytes(const checker::ProblemFactory& problems, const std::string& call) {
  std::int64_t bytes = 0;
  detail::guarded([&] {
    const auto problem = problems.timed(Context("cpu"), call);
    for (const Tensor& input : problem->inputs) bytes += detail::byte_range(input).size();
  });
  return bytes;
}

// The last field that is a size, times ten.
std::string tenfold(const checker::ProblemFactory& problems, const std::string& call) {
  std::string larger = call;
  for (const auto& [field, value] : parse_assignments(call)) {
    const std::string changed = detail::concat(call, ",", field, ":", value, "0");
    if (input_bytes(problems, changed) >= 5 * input_bytes(problems, call)) larger = changed;
  }
  return larger;
}

void time_workload(benchmark::State& state, const Context& context,
                   const checker::ProblemFactory& problems, const std::string& call) {
  auto problem = problems.timed(context, call);
  sylvite_call plan{};
  plan.action = SYLVITE_PLAN;
  check(checker::call_without_data(context, *problem, plan));
  state.counters["workspace"] = static_cast<double>(plan.workspace_bytes);
  state.SetLabel(context.device().name + ("; " + call));

  checker::StagedProblem staged(context, std::move(problem), true);
  // Which also leaves a workspace that is large enough for each.
  for (const std::string& tunings : settings().tunings) {
    context.set_tunings(tunings);
    staged.check("");
  }
  time_calls(state, context, [&](int /*call*/) { staged.launch(""); });
}

void add_growth(const Device& device, const checker::BuiltOperator& op, const std::string& call) {
  for (const bool larger : {false, true}) {
    add("growth", device, op.name, larger ? "10x" : "1x", [=](auto& state, const Context& context) {
      time_workload(state, context, op.problems, larger ? tenfold(op.problems, call) : call);
    });
  }
}

void add_all(const Device& device) {
  for (const checker::BuiltOperator& op : checker::operators()) {
    for (const checker::BuiltWorkload& workload : op.workloads) {
      if ((workload.on == "gpu") != (device.is_gpu != 0)) continue;
      add("tuning", device, op.name, workload.name, [=](auto& state, const Context& context) {
        time_workload(state, context, op.problems, workload.call);
      });
    }
    const auto small = std::find_if(op.workloads.begin(), op.workloads.end(),
                                    [](const auto& workload) { return workload.on == "cpu"; });
    if (small != op.workloads.end()) add_growth(device, op, small->call);
  }
}

const Suite suite(add_all);

}  // namespace
}  // namespace sylvite::bench
