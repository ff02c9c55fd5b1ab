// sylvite-bench: every operator beside its peers, on every device.
#include <getopt.h>

#include <array>
#include <iostream>

#include "apps/bench/harness.h"
#include "generators/shared/fields.h"
#include "runtime/core/error.h"
#include "runtime/programs/standard_output.h"

namespace sylvite::bench {
namespace {

void print_help() {
  benchmark::PrintDefaultHelp();
  std::cout << "          [--tunings=<auto|none|a device's name>]...\n"
               "          [--rounds=<count>] [--round-ms=<milliseconds>]\n";
}

// Those that Google Benchmark has left. False if getopt has complained of one.
bool read_flags(int argc, char** argv) {
  const std::array<option, 4> flags{{{"tunings", required_argument, nullptr, 't'},
                                     {"rounds", required_argument, nullptr, 'r'},
                                     {"round-ms", required_argument, nullptr, 'm'},
                                     {}}};
  std::vector<std::string> tunings;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): there is one thread so far.
  for (int flag = 0; (flag = getopt_long(argc, argv, "", flags.data(), nullptr)) != -1;) {
    switch (flag) {
      case 't': tunings.emplace_back(optarg); break;
      case 'r': settings().rounds = parse_integer("--rounds", optarg); break;
      case 'm': settings().round_seconds = parse_integer("--round-ms", optarg) / 1e3; break;
      default: return false;
    }
  }
  if (!tunings.empty()) settings().tunings = tunings;
  detail::require(optind == argc, "'", optind < argc ? argv[optind] : "", "' is not a flag");
  detail::require(settings().rounds > 0, "--rounds must be 1 or more");
  detail::require(settings().round_seconds >= 0, "--round-ms must be 0 or more");
  return true;
}

// The rate that floors are worked out from.
const Suite ceiling([](const Device& device) {
  add("ceiling", device, "memory", "copy", [](auto& state, const Context& context) {
    time_copy(state, context, context.device().is_gpu != 0 ? 1 << 29 : 1 << 26);
  });
});

}  // namespace
}  // namespace sylvite::bench

int main(int argc, char** argv) try {
  sylvite::programs::fail_at_exit_if_output_is_lost("sylvite-bench");
  benchmark::Initialize(&argc, argv, sylvite::bench::print_help);
  if (!sylvite::bench::read_flags(argc, argv)) return 2;
  benchmark::AddCustomContext("sylvite", sylvite_version());
  sylvite::bench::add_all_suites();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return 0;
} catch (const std::exception& error) {
  std::cerr << "sylvite-bench: " << error.what() << '\n';
  return 2;
}
