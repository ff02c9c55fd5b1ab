#include "autotune/command_line.h"

#include <sched.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <map>
#include <sstream>

#include "runtime/programs/decimal_options.h"

namespace sylvite::tune {
namespace {

double seconds_of(const std::string& option, const std::string& text) {
  const std::map<std::string, double> units{{"", 1}, {"s", 1}, {"m", 60}, {"h", 3600}};
  std::istringstream in(text);
  double amount = 0;
  std::string unit;
  in >> amount;
  std::getline(in, unit);
  if (!(amount > 0) || units.count(unit) == 0) {
    throw CLI::ValidationError(option, "'" + text + "' is not a time such as 90s, 5m or 1h");
  }
  return amount * units.at(unit);
}

Shard shard_of(const std::string& text) {
  std::istringstream in(text);
  int index = 0;
  int count = 0;
  char slash = 0;
  if (!(in >> index >> slash >> count) || !in.eof() || slash != '/' || index < 1 || index > count) {
    throw CLI::ValidationError("--shard", "'" + text + "' is not i/n with i from 1 to n");
  }
  return {static_cast<std::size_t>(index), static_cast<std::size_t>(count)};
}

std::size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void add_count(CLI::App& app, const char* name, std::size_t& count, const char* help) {
  app.add_option(name, count, help)
      ->check(CLI::Range(1, 1'000'000).description(""))
      ->type_name("N");
}

void add_request(CLI::App& app, Command& command) {
  Request& request = command.request;
  auto* op = app.add_option(
      "--op", request.operators,
      "Operators to tune, or the packs of your own (default: all that are built in)");
  auto* workload = app.add_option("--workload", request.workloads,
                                  "The name of a workload, or your own as field:value,field:value");
  app.add_option("--variants", request.variants,
                 "Only variants that match this regular expression");
  app.add_flag("--native", request.native,
               "On a CPU that has AVX-512, try it too; only a pack uses it");
  auto* generator =
      app.add_option("--generator", request.generator, "Your own generator's executable");
  auto* space = app.add_option("--space", request.space, "The JSON space over its GeneratorParams");
  generator->check(CLI::ExistingFile)->needs(space)->excludes(op)->excludes(workload);
  space->needs(generator);
}

void add_common(CLI::App& app, Command& command) {
  app.add_option("--device", command.device,
                 "auto, cpu, cuda[:N], opencl[:N], metal or vulkan[:N]");
  app.add_flag("--exhaustive", command.exhaustive, "Every candidate, with no budget unless given");
  app.add_option("--seed", command.options.search.seed, "For the random choices");
}

void add_sharing(CLI::App& app, Command& command) {
  add_count(app, "-j,--jobs", command.options.jobs, "Candidates compiled at once (default: cores)");
  app.add_option_function<std::string>(
      "--shard", [&](const std::string& text) { command.options.shard = shard_of(text); },
      "Do part i/n of the work, counting from 1");
}

void add_time_limits(CLI::App& app, Command& command, const char* budget_help) {
  app.add_option_function<std::string>(
      "--budget", [&](const std::string& text) { command.budget = seconds_of("--budget", text); },
      budget_help);
  app.add_option_function<std::string>(
      "--deadline",
      [&](const std::string& text) { command.options.patience = seconds_of("--deadline", text); },
      "Time before a candidate counts as hung (default: 30s)");
}

void add_retime(CLI::App& app, Command& command) {
  RetimeOptions& options = command.retime;
  app.add_option("files", options.files, "Tuning files, which are rewritten")->required();
  auto* device = app.add_option("--device", command.device,
                                "auto, cpu, cuda[:N], opencl[:N], metal or vulkan[:N]");
  app.add_option("--op", options.operators, "Only these operators' records (default: all)");
  auto* min_gain =
      app.add_option_function<double>(
             "--min-gain",
             [&](double percent) {
               if (std::isnan(percent) || percent < 0 || percent > 1e4)
                 throw CLI::ValidationError("--min-gain", "takes a percentage from 0 to 10000");
               options.min_gain = percent;
             },
             "Drop records that gain less than this over the default")
          ->type_name("PERCENT");
  app.add_flag("--stored-times", command.stored_times,
               "Time nothing, and judge every record by the times that it holds")
      ->needs(min_gain)
      ->excludes(device);
  add_count(app, "-j,--jobs", command.options.jobs, "Workloads prepared at once (default: cores)");
  add_time_limits(app, command, "Time for the whole run (default: no limit)");
}

void add_measuring(CLI::App& app, Command& command) {
  add_common(app, command);
  add_sharing(app, command);
  add_time_limits(app, command, "Time for the whole run, compiling included (default: 5m)");
  add_count(app, "--trials", command.options.search.trials,
            "The most for each kernel, earlier runs' included");
}

}  // namespace

Command parse_command_line(int argc, char** argv) {
  Command command;
  command.options.jobs = usable_cores();
  CLI::App app("Finds the fastest schedules for a device, and writes them as a tuning file.",
               "sylvite-tune");
  app.require_subcommand(0, 1);
  add_request(app, command);
  add_measuring(app, command);
  app.add_option("--out", command.folder,
                 "Folder for the tuning file, its pack, the report and the log");
  auto* calls =
      app.add_option("--calls", command.calls, "Tune the calls in this file, as sylvite.tune does")
          ->excludes("--workload", "--variants", "--generator", "--shard");
  app.add_option("--gains", command.gains, "Write what each of those calls gained to this file")
      ->needs(calls);

  CLI::App& plan = *app.add_subcommand("plan", "List the candidates in a new bundle");
  add_request(plan, command);
  add_common(plan, command);
  auto* remote =
      plan.add_flag("--remote", command.remote, "The device is a GPU in another machine");
  plan.add_option("--architecture", command.architecture,
                  "That GPU's, if it is NVIDIA's: sm_75, sm_90, ..., or nvidia_0 on Vulkan")
      ->needs(remote);
  add_count(plan, "--kernels", command.kernels,
            "The most to compile for each variant (default: 64)");
  plan.add_option("--out", command.folder, "The bundle, a folder")->required();

  CLI::App& build = *app.add_subcommand("build", "Compile a bundle's candidates");
  build.add_option("bundle", command.folder)->required();
  add_sharing(build, command);

  CLI::App& measure = *app.add_subcommand("measure", "Search a bundle on this machine's device");
  measure.add_option("bundle", command.folder)->required();
  add_measuring(measure, command);

  CLI::App& select = *app.add_subcommand("select", "Merge logs into a tuning file and a report");
  select.add_option("logs", command.logs, "Trial logs, or folders of them")->required();
  select.add_option("--out", command.folder, "Folder for the tuning file and the report")
      ->required();

  CLI::App& pack = *app.add_subcommand("pack", "Compile a folder's tuning files, with no search");
  pack.add_option("folder", command.folder)->required()->check(CLI::ExistingDirectory);
  pack.add_option("--op", command.request.operators, "The packs of your own operators");
  add_count(pack, "-j,--jobs", command.options.jobs, "Kernels compiled at once (default: cores)");

  add_retime(*app.add_subcommand(
                 "retime", "Check and time the records of tuning files again, with no search"),
             command);

  CLI::App& replay = *app.add_subcommand("replay", "Score the search on exhaustive logs");
  replay.add_option("logs", command.logs, "Trial logs")->required();
  add_count(replay, "-j,--jobs", command.options.search.batch,
            "Candidates tried at once (default: 1)");
  add_count(replay, "--seeds", command.seeds, "Searches to run (default: 200)");

  app.add_subcommand("worker")->group("");
  CLI::App& seal = *app.add_subcommand("seal")->group("");
  seal.add_option("library", command.library)->required();
  seal.add_option("pack", command.pack)->required();
  programs::read_numbers_as_decimal(app);

  try {
    app.parse(argc, argv);
    for (const CLI::App* step : app.get_subcommands()) command.step = step->get_name();
    if (command.step.empty() && command.folder.empty()) throw CLI::RequiredError("--out");
  } catch (const CLI::ParseError& error) {
    std::exit(app.exit(error) == 0 ? 0 : 2);  // NOLINT(concurrency-mt-unsafe)
  }
  return command;
}

}  // namespace sylvite::tune
