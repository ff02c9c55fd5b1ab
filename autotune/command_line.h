#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "autotune/steps/measure.h"
#include "autotune/steps/plan.h"
#include "autotune/steps/retime.h"

namespace sylvite::tune {

struct Command {
  std::string step;  // The subcommand. Empty for a whole tuning run.
  Request request;
  std::string device;  // Empty for the best one here, or for the bundle's back end.
  bool remote = false;
  std::string architecture;  // Of a remote device.
  bool exhaustive = false;
  std::size_t kernels = 64;
  std::optional<double> budget;
  MeasureOptions options;
  std::filesystem::path folder;  // The output, or the bundle.
  std::vector<std::filesystem::path> logs;
  std::size_t seeds = 200;
  RetimeOptions retime;
  bool stored_times = false;
  std::filesystem::path calls, gains;   // The files that `sylvite.tune` writes and reads.
  std::filesystem::path library, pack;  // An operator's, for `seal`.
};

// Ends the process after --help or a mistake.
Command parse_command_line(int argc, char** argv);

}  // namespace sylvite::tune
