#pragma once

#include <filesystem>
#include <vector>

#include "autotune/task.h"

namespace sylvite::tune {

// Merges logs (files, or folders of them) into `out`: each device's tuning file, report.html and
// a T4 file for each task. Records that the logs say nothing of are kept. False if no task has a
// winner yet.
//
// With `only`, the logs' other tasks are passed over. Each winner then also displaces the records
// that dispatch could not tell from it.
bool select_winners(const std::vector<std::filesystem::path>& logs,
                    const std::filesystem::path& out, const std::vector<Task>* only = nullptr);

}  // namespace sylvite::tune
