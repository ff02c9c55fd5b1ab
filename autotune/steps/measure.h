#pragma once

#include <filesystem>
#include <vector>

#include "autotune/search/session.h"
#include "autotune/steps/shard.h"

namespace sylvite::tune {

struct MeasureOptions {
  SearchOptions search;
  Shard shard;
  std::size_t jobs = 1;
  double patience = 30;  // Seconds before a candidate counts as hung.
  bool may_compile = true;
};

// Searches each task in turn, sharing out the budget, and appends to the log in `folder`. False
// if a task could not be tuned; it says why, and goes on with the rest.
bool measure_tasks(std::vector<Task> tasks, const DeviceInfo& device,
                   const std::filesystem::path& folder, const MeasureOptions& options,
                   Deadline budget);

}  // namespace sylvite::tune
