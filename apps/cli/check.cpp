#include <sys/utsname.h>

#include <iomanip>
#include <iostream>
#include <memory>

#include "apps/cli/command.h"
#include "autotune/kernel_check.h"

namespace sylvite::cli {
namespace {

struct Options {
  std::string device;
  std::vector<std::string> operators;
  tune::CheckOptions check;
  std::pair<unsigned, unsigned> shard{1, 1};
};

void describe(const Device& device) {
  utsname system{};
  uname(&system);
  std::cout << "sylvite " << version() << ", Halide " << tune::build_info().halide << ", "
            << system.sysname << ' ' << system.release << ' ' << system.machine << "\n"
            << device.id << ": " << device.name << ", " << device.architecture << ", "
            << (device.memory_bytes >> 20) << " MiB";
  if (device.backend != SYLVITE_CPU) {
    std::cout << "; a block has " << device.max_block_threads << " threads and "
              << (device.max_shared_bytes >> 10) << " KiB";
  }
  std::cout << "\n\n| Operator         | Kernels | Checked | Calls | Result  |\n"
            << "|------------------|--------:|--------:|------:|---------|\n";
}

// Prints the operator's row, and returns a line for each kernel that failed.
std::string check_operator(const Context& context, const tune::BuiltOperator& op,
                           const std::vector<detail::Kernel>& kernels, tune::CheckOptions options) {
  // The name goes out first, in case a driver then takes the process down.
  std::cout << "| " << std::left << std::setw(17) << op.name << '|' << std::flush;
  int checked = 0;
  int calls = 0;
  std::string failures;
  for (const detail::Kernel& kernel : kernels) {
    const tune::KernelCheck check = tune::check_kernel(context, op, kernel, options);
    checked += check.calls > 0 ? 1 : 0;
    calls += check.calls;
    if (check.failure.empty()) continue;
    failures += std::string("- ") + kernel.variant + " [" +
                (*kernel.knobs != '\0' ? kernel.knobs : "default") + "]: " + check.failure + '\n';
  }
  const char* passed = checked > 0 ? "ok     " : "not run";
  std::cout << std::right << std::setw(8) << kernels.size() << " |" << std::setw(8) << checked
            << " |" << std::setw(6) << calls << " | " << (failures.empty() ? passed : "FAILED ")
            << " |\n";
  return failures;
}

void check_operators(const Options& options) {
  const auto [part, parts] = options.shard;
  if (part < 1 || part > parts)
    throw CLI::ValidationError("--shard", "takes i/n with i from 1 to n");
  const Context context(options.device);
  describe(context.device());
  std::string failures;
  unsigned seen = 0;
  for (const tune::BuiltOperator& op : tune::build_info().operators) {
    const std::vector<std::string>& named = options.operators;
    if (!named.empty() && std::count(named.begin(), named.end(), op.name) == 0) continue;
    std::vector<detail::Kernel> kernels;
    for (const detail::Kernel& kernel : tune::usable_kernels(op, context.device())) {
      if (seen++ % parts == part - 1) kernels.push_back(kernel);
    }
    if (parts == 1 || !kernels.empty())
      failures += check_operator(context, op, kernels, options.check);
  }
  if (failures.empty()) return;
  std::cout << '\n' << failures;
  throw std::runtime_error("some kernels failed the check");
}

void define(CLI::App& app) {
  const auto options = std::make_shared<Options>();
  std::vector<std::string> names;
  for (const tune::BuiltOperator& op : tune::build_info().operators) names.push_back(op.name);
  app.add_option("OPERATOR", options->operators, "All by default")->check(CLI::IsMember(names));
  add_device_option(app, options->device);
  app.add_flag("--quick", options->check.quick, "One small call for each kernel");
  app.add_flag("!--no-guards", options->check.guarded,
               "No guard bytes, so that a memory checker sees where each tensor ends");
  app.add_option("--shard", options->shard, "Check part i/n of the kernels, counting from 1")
      ->delimiter('/')
      ->type_name("I/N");
  app.callback([options] { check_operators(*options); });
}

const Command command("check", "Run every operator against its reference on a device", define);

}  // namespace
}  // namespace sylvite::cli
