#pragma once

#include <filesystem>
#include <vector>

namespace sylvite::tune {

// Merges logs (files, or folders of them) into `out`: each device's tuning file, report.html and
// a T4 file for each task. Records that the logs say nothing of are kept. False if no task has a
// winner yet.
bool select_winners(const std::vector<std::filesystem::path>& logs,
                    const std::filesystem::path& out);

}  // namespace sylvite::tune
