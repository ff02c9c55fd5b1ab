// A bundle's list of tasks and their candidates.
#pragma once

#include <filesystem>
#include <vector>

#include "autotune/task.h"

namespace sylvite::tune {

void write_plan(const std::filesystem::path& bundle, const std::vector<Task>& tasks);
std::vector<Task> read_plan(const std::filesystem::path& bundle);

}  // namespace sylvite::tune
