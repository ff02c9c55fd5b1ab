// Brings tuning files up to date with this build's code, without a search.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "autotune/lab/deadline.h"
#include "autotune/task.h"

namespace sylvite::tune {

struct RetimeOptions {
  std::vector<std::filesystem::path> files;
  std::vector<std::string> operators;  // Empty for all.
  std::optional<double> min_gain;      // In percent. Without it, no record is removed.
  std::size_t jobs = 1;
  double patience = 30;  // Seconds before a kernel counts as hung.
};

// Checks and times the device's records, and rewrites the files with those that it finished. False
// if it left a record as it was; it says why, and goes on with the rest.
bool retime(const RetimeOptions& options, const DeviceInfo& device, Deadline budget);

// Drops records by the times that they hold, whatever their device.
void prune_by_stored_times(const RetimeOptions& options);

}  // namespace sylvite::tune
