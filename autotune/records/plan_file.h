// The list of tasks and their candidates in a bundle. A bundle is a folder that holds all that
// another machine needs to measure them: this plan, the compiled kernels and a copy of the tuner.
#pragma once

#include <filesystem>
#include <vector>

#include "autotune/task.h"

namespace sylvite::tune {

void write_plan(const std::filesystem::path& bundle, const std::vector<Task>& tasks);
std::vector<Task> read_plan(const std::filesystem::path& bundle);

}  // namespace sylvite::tune
