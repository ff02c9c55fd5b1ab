// A Halide plugin for any of sylvite's generators. It erases the schedule that the generator has
// written, and hands the bare algorithm to an autoscheduler:
//
//   autoscheduler=Afresh autoscheduler.with=Anderson2021 autoscheduler.estimates=NAME:VALUE,...
//
// A buffer's estimate is its extents, as 64x48. Output buffers are named 0, 1 and so on. Other
// parameters go to the autoscheduler.
#include <Halide.h>

#include <sstream>

#include "generators/compiler/compile.h"
#include "generators/shared/fields.h"

namespace sylvite::bench {
namespace {

using namespace Halide;
using namespace Halide::Internal;

// Leaves the loops as Halide orders them for a new definition.
void erase_schedule(Definition& definition, const Function& function) {
  StageSchedule plain;
  const auto add_loop = [&](const std::string& name, DimType type) {
    plain.dims().push_back({name, ForType::Serial, DeviceAPI::None, type, Partition::Auto});
  };
  plain.rvars() = definition.schedule().rvars();
  for (const ReductionVariable& rvar : plain.rvars()) {
    const bool pure = can_parallelize_rvar(rvar.var, function.name(), definition);
    add_loop(rvar.var, pure ? DimType::PureRVar : DimType::ImpureRVar);
  }
  for (std::size_t i = 0; i < function.args().size(); ++i) {
    const auto* variable = definition.args()[i].as<Variable>();
    if (variable && variable->name == function.args()[i])
      add_loop(variable->name, DimType::PureVar);
  }
  add_loop(Var::outermost().name(), DimType::PureVar);
  definition.schedule() = plain;
  definition.specializations().clear();
}

void erase_schedule(Function function) {
  function.schedule() = FuncSchedule();
  for (const std::string& name : function.args()) {
    function.schedule().storage_dims().emplace_back().var = name;
  }
  erase_schedule(function.definition(), function);
  for (int i = 0; i < static_cast<int>(function.updates().size()); ++i) {
    erase_schedule(function.update(i), function);
  }
}

Region region_of(const std::string& extents) {
  Region region;
  std::istringstream text(extents);
  for (std::string extent; std::getline(text, extent, 'x');) {
    region.emplace_back(0, parse_integer("an extent", extent));
  }
  return region;
}

void set_estimates(const std::vector<Function>& outputs, const std::string& text) {
  const auto estimates = parse_assignments(text);
  int buffer = 0;
  for (const Function& output : outputs) {
    Func(output).set_estimates(region_of(estimates.at(std::to_string(buffer))));
    buffer += output.outputs();
  }
  for (InferredArgument& input : infer_arguments(Stmt(), outputs)) {
    const auto estimate = estimates.find(input.arg.name);
    if (estimate == estimates.end()) continue;
    if (!input.param.is_buffer()) {
      input.param.set_estimate(make_const(input.param.type(), std::stod(estimate->second)));
      continue;
    }
    int dimension = 0;
    for (const Range& range : region_of(estimate->second)) {
      input.param.set_min_constraint_estimate(dimension, range.min);
      input.param.set_extent_constraint_estimate(dimension++, range.extent);
    }
  }
}

void schedule_afresh(Pipeline pipeline, const Target& target, AutoschedulerParams parameters,
                     AutoSchedulerResults* results) {
  std::vector<Function> outputs;
  for (const Func& output : pipeline.outputs()) outputs.push_back(output.function());
  for (const auto& [name, function] : build_environment(outputs)) erase_schedule(function);
  // Most hold our schedules to what libsylvite's launcher can run. The intrinsics need the last.
  pipeline.clear_custom_lowering_passes();
  finish_with_no_passes(pipeline, target);

  set_estimates(outputs, parameters.extra.at("estimates"));
  parameters.name = parameters.extra.at("with");
  parameters.extra.erase("estimates");
  parameters.extra.erase("with");
  *results = pipeline.apply_autoscheduler(target, parameters);
}

[[gnu::constructor]] void add_to_halide() {
  Pipeline::add_autoscheduler("Afresh", schedule_afresh);
}

}  // namespace
}  // namespace sylvite::bench
