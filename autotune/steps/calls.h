// Tunes the calls that a program made, and measures what that gains for each.
#pragma once

#include <filesystem>
#include <vector>

#include "autotune/records/calls_file.h"
#include "autotune/steps/measure.h"

namespace sylvite::tune {

// The calls share the budget by the time that the program spent in each. The folder gets the log,
// the tuning file and the pack. The gains are over what the folder's old pack gave, and are timed
// after the budget is spent.
void tune_calls(std::vector<RecordedCall>& calls, bool native, const DeviceInfo& device,
                const std::filesystem::path& folder, const MeasureOptions& options,
                Deadline budget);

}  // namespace sylvite::tune
