#include "autotune/steps/plan.h"

#include <algorithm>
#include <set>

#include "autotune/dispatch.h"
#include "autotune/lab/kernel_store.h"
#include "autotune/lab/process.h"
#include "autotune/records/files.h"
#include "autotune/records/names.h"
#include "autotune/records/space_file.h"
#include "autotune/search/strategy.h"
#include "runtime/check/name_pattern.h"
#include "runtime/core/error.h"
#include "runtime/core/tensor.h"

namespace sylvite::tune {
namespace {

namespace fs = std::filesystem;
using detail::require;

// For the library's kernels on this device.
Recipe recipe_for(const fs::path& generator, const std::string& name, const DeviceInfo& device) {
  const Backend backend = device.limits.backend;
  std::vector<std::string> arguments = build_info().targets.at(
      backend == SYLVITE_CPU ? device.architecture : detail::name_of(backend));
  const std::string target = arguments.front().substr(std::string("target=").size());
  arguments.erase(arguments.begin());
  arguments.insert(arguments.begin(), {"-g", name});

  static std::map<fs::path, std::string> hashes;
  std::string& hash = hashes[generator];
  if (hash.empty()) hash = digest({read_file(generator)});
  return {fs::absolute(generator).lexically_normal(), hash, target, arguments, false};
}

std::vector<BuiltWorkload> workloads_for(const BuiltOperator& op, const Request& request,
                                         const DeviceInfo& device) {
  std::vector<BuiltWorkload> chosen;
  std::string known;
  for (const BuiltWorkload& workload : op.workloads) {
    known += workload.name + ", ";
    if (request.workloads.empty() && (workload.on == "gpu") == device.is_gpu)
      chosen.push_back(workload);
  }
  for (const std::string& text : request.workloads) {
    const auto named = std::find_if(op.workloads.begin(), op.workloads.end(),
                                    [&](const BuiltWorkload& each) { return each.name == text; });
    require(named != op.workloads.end() || text.find(':') != std::string::npos, op.name,
            " has no workload '", text, "'; give one of ", known, "or field:value,field:value");
    chosen.push_back(named != op.workloads.end() ? *named : BuiltWorkload{text, "", text});
  }
  return chosen;
}

std::string sources_of(const BuiltOperator& op, const std::string& variant,
                       const DeviceInfo& device) {
  const auto built = op.variants.find(variant);
  if (built == op.variants.end()) return "";
  return device.limits.backend == SYLVITE_CPU ? built->second.cpu_sources
                                              : built->second.gpu_sources;
}

Task operator_task(const BuiltOperator& op, const BuiltWorkload& workload, const Choice& choice,
                   const DeviceInfo& device) {
  const Backend backend = device.limits.backend;
  const BuiltVariant& variant = op.variants.at(choice.variant);
  Task task;
  task.key.op = op.name;
  task.key.variant = choice.variant;
  task.key.workload = workload.name;
  task.key.call = to_text(parse_assignments(workload.call));
  task.key.size = choice.size;
  task.key.sources = sources_of(op, choice.variant, device);
  task.spec = choice.spec;
  task.recipe =
      recipe_for(own_executable().parent_path() / op.generator, variant.generator, device);
  task.recipe.arguments.push_back("spec=" + choice.spec);

  std::vector<Axis> axes;
  for (const Knob& knob : op.knobs.declared(choice.spec, backend)) {
    task.defaults[knob.name] = std::to_string(knob.default_value);
    Axis& axis = axes.emplace_back(Axis{knob.name, {}});
    for (const int value : knob.allowed) axis.values.push_back(std::to_string(value));
  }
  task.space = Space::product(axes);
  return task;
}

std::vector<Task> operator_tasks(const Request& request, const DeviceInfo& device) {
  std::vector<std::string> names = request.operators;
  require(request.workloads.empty() || names.size() == 1, "--workload needs exactly one --op");
  if (names.empty()) {
    for (const BuiltOperator& op : build_info().operators) names.push_back(op.name);
  }
  const NamePattern variants(request.variants);
  std::vector<Task> tasks;
  for (const std::string& name : names) {
    const BuiltOperator& op = operator_named(name);
    for (const BuiltWorkload& workload : workloads_for(op, request, device)) {
      try {
        for (const Choice& choice : dispatch(posing_as(device), name, workload.call)) {
          if (!variants.matches(choice.variant)) continue;
          Task task = operator_task(op, workload, choice, device);
          if (task.space.points.size() > 1) tasks.push_back(std::move(task));
        }
      } catch (const std::exception& error) {
        throw std::runtime_error("workload " + workload.name + " of " + name + ": " + error.what());
      }
    }
  }
  return tasks;
}

Task foreign_task(const Request& request, const DeviceInfo& device) {
  const SpaceFile file = read_space_file(request.space);
  Task task;
  task.recipe = recipe_for(request.generator, file.generator, device);
  task.recipe.foreign = true;
  task.recipe.arguments = {"-g", file.generator};
  for (const auto& [name, value] : file.fixed) {
    task.recipe.arguments.push_back(detail::concat(name, '=', value));
  }
  std::string& target = task.recipe.target;
  for (const std::string_view ours : {"-no_runtime", "-user_context", "-no_bounds_query"}) {
    target.erase(target.find(ours), ours.size());
  }
  if (!file.target.empty()) target = file.target;

  task.key.op = task.key.variant = file.generator;
  task.key.workload = request.space.stem();
  task.key.call = file.sizes;
  task.key.sources = digest({task.recipe.generator_hash, target, to_text(file.fixed)});
  task.space = Space::product(file.axes);
  task.space.keep_if([&](const Setting& knobs) {
    double threads = 1;
    for (const std::string& name : file.threads) threads *= parse_integer(name, knobs.at(name));
    return device.limits.backend == SYLVITE_CPU || threads <= device.limits.block_threads;
  });
  return task;
}

}  // namespace

std::vector<Task> plan_tasks(const Request& request, const DeviceInfo& device) {
  std::vector<Task> tasks = request.generator.empty() ? operator_tasks(request, device)
                                                      : std::vector{foreign_task(request, device)};
  require(!tasks.empty(), "no kernel of these workloads has knobs to tune on ", device.id);
  for (Task& task : tasks) {
    task.key.backend = detail::name_of(device.limits.backend);
    task.key.halide = build_info().halide;
    fit_to_device(task, device);
  }
  return tasks;
}

void fit_to_device(Task& task, const DeviceInfo& device) {
  const bool too_new =
      task.key.backend == "cpu" && device.architecture.rfind(task.key.architecture, 0) != 0;
  require(task.key.backend == detail::name_of(device.limits.backend) && !too_new,
          "the plan is for ", task.key.backend, too_new ? " " + task.key.architecture : "",
          ", not for ", device.id);
  task.key.device = device.name;
  task.key.architecture = device.architecture;
  if (task.recipe.foreign) return;
  const BuiltOperator& op = operator_named(task.key.op);
  // The default's code is this program's own, so it must be what the plan was made from.
  require(task.key.halide == build_info().halide &&
              task.key.sources == sources_of(op, task.key.variant, device),
          "the plan is from another build of ", op.name, "; run the bundle's own sylvite-tune");
  task.space.keep_if([&](const Setting& knobs) {
    return op.knobs.valid(task.spec, to_text(knobs), device.limits);
  });
}

Setting completed(Setting knobs, const Task& task) {
  knobs.insert(task.defaults.begin(), task.defaults.end());
  return knobs;
}

void narrow(Task& task, const DeviceInfo& device, std::size_t count, std::uint32_t seed) {
  Space& space = task.space;
  std::set<Setting> kept{compiled_knobs(task, task.defaults)};
  const Context context = posing_as(device);
  for (const detail::Kernel& kernel :
       built_kernels(task.key.op, task.key.variant, context.device())) {
    if (kernel.entry)
      kept.insert(compiled_knobs(task, completed(parse_assignments(kernel.knobs), task)));
  }
  std::vector<Space::Point> order;
  if (const auto start = space.find(task.defaults)) order = space.neighbours(*start);
  for (const Space::Point point : propose(Strategy::random, space, {}, space.points.size(), seed)) {
    order.push_back(point);
  }
  for (const Space::Point point : order) {
    if (kept.size() < count) kept.insert(compiled_knobs(task, space.setting(point)));
  }
  space.keep_if([&](const Setting& knobs) { return kept.count(compiled_knobs(task, knobs)) != 0; });
}

}  // namespace sylvite::tune
