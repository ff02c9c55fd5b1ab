// Takes the tunings that gain too little out of tuning files.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <vector>

#include "autotune/records/tuning_file.h"

namespace sylvite::tune {

using TuningFiles = std::map<std::filesystem::path, std::vector<Record>>;

// Each of the `chosen` records whose speed-up is below `least_speedup` gives way to the default.
//
// Dispatch gives a call the record of the nearest size, from its own device or else from one of the
// same architecture. So simply removing a record could hand its workload a tuning that was never
// timed on it. Instead the record takes the default's knobs. A chosen record with the default's
// knobs is then removed if no file has a tuning that dispatch could pick in its place.
void prune(TuningFiles& files, double least_speedup,
           const std::function<bool(const Record&)>& chosen);

}  // namespace sylvite::tune
