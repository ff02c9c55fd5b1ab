// sylvite-tune; docs/tuning.md is its manual.
#include <csignal>
#include <iostream>

#include "autotune/command_line.h"
#include "autotune/dispatch.h"
#include "autotune/lab/worker.h"
#include "autotune/records/plan_file.h"
#include "autotune/report/text.h"
#include "autotune/search/replay.h"
#include "autotune/steps/build.h"
#include "autotune/steps/select.h"
#include "runtime/programs/standard_output.h"

namespace sylvite::tune {
namespace {

constexpr int interrupted_status = 128 + SIGINT;

DeviceInfo device_of(const Command& command, const std::string& otherwise) {
  const std::string name = command.device.empty() ? otherwise : command.device;
  return command.remote ? remote_device(name, command.architecture) : local_device(name);
}

Deadline budget_of(const Command& command) {
  // A moment is kept back for stopping the workers and writing the results.
  const double seconds = command.budget.value_or(command.exhaustive ? failed_time : 300);
  return Deadline::in(seconds - std::min(1.0, seconds / 20));
}

MeasureOptions options_of(const Command& command) {
  MeasureOptions options = command.options;
  options.may_compile = command.step.empty();
  options.search.batch = options.jobs;
  if (command.exhaustive) options.search.strategy = Strategy::random;
  return options;
}

void plan(const Command& command) {
  const DeviceInfo device = device_of(command, "auto");
  std::vector<Task> tasks = plan_tasks(command.request, device);
  for (Task& task : tasks) {
    const std::size_t allowed = task.space.points.size();
    if (!command.exhaustive) narrow(task, command.kernels, command.options.search.seed);
    std::cout << task.key.title() << ": " << task.space.points.size() << " of " << allowed
              << " candidates\n";
  }
  std::filesystem::create_directories(command.folder);
  write_plan(command.folder, tasks);
}

bool measure(const Command& command) {
  const Deadline budget = budget_of(command);
  const std::vector<Task> tasks = read_plan(command.folder);
  const DeviceInfo device = device_of(command, tasks.at(0).key.backend);
  return measure_tasks(tasks, device, command.folder, options_of(command), budget);
}

void select(const std::vector<std::filesystem::path>& logs, const std::filesystem::path& out) {
  if (!select_winners(logs, out) && !interrupted) {
    throw std::runtime_error("no kernel has been decided, so there is no new tuning");
  }
}

bool tune(const Command& command) {
  const Deadline budget = budget_of(command);
  const DeviceInfo device = device_of(command, "auto");
  const bool tuned = measure_tasks(plan_tasks(command.request, device), device, command.folder,
                                   options_of(command), budget);
  select({command.folder}, command.folder);
  return tuned;
}

bool retime_files(const Command& command) {
  RetimeOptions options = command.retime;
  options.jobs = command.options.jobs;
  options.patience = command.options.patience;
  if (command.stored_times) {
    prune_by_stored_times(options);
    return true;
  }
  const Deadline budget = command.budget ? budget_of(command) : Deadline::in(failed_time);
  return retime(options, device_of(command, "auto"), budget);
}

void replay(const Command& command) {
  for (const History& history : read_logs(command.logs)) {
    SearchOptions options = command.options.search;
    options.trials = std::max<std::size_t>(history.trials.size() / 4, 1);
    std::cout << history.key.title() << ", " << history.key.backend << ": " << options.trials
              << " of " << history.trials.size() << " trials end within 3% of the best in";
    for (const Strategy strategy : {Strategy::climb, Strategy::random}) {
      options.strategy = strategy;
      std::cout << ' '
                << fixed_text(
                       100 * replay_success(history, options, static_cast<int>(command.seeds)), 1)
                << (strategy == Strategy::climb ? "% of seeds; random search," : "%\n");
    }
  }
}

bool run(const Command& command) {
  if (command.step == "worker") serve();
  if (command.step == "replay") {
    replay(command);
    return true;
  }
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interrupted = true; });
  if (command.step.empty()) return tune(command);
  if (command.step == "measure") return measure(command);
  if (command.step == "retime") return retime_files(command);
  if (command.step == "plan") plan(command);
  if (command.step == "build")
    build_bundle(command.folder, command.options.shard, command.options.jobs);
  if (command.step == "select") select(command.logs, command.folder);
  return true;
}

}  // namespace
}  // namespace sylvite::tune

int main(int argc, char** argv) {
  using namespace sylvite::tune;
  sylvite::programs::fail_at_exit_if_output_is_lost("sylvite-tune");
  bool succeeded = false;
  try {
    succeeded = run(parse_command_line(argc, argv));
  } catch (const std::exception& error) {
    if (!interrupted) std::cerr << "sylvite-tune: " << error.what() << '\n';
  }
  if (!interrupted) return succeeded ? 0 : 1;
  std::cerr << "sylvite-tune: interrupted; run the same command to resume\n";
  return interrupted_status;
}
