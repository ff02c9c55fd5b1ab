// Judging a search without a device, on the times of a space that was measured in full.
#pragma once

#include "autotune/records/trial_log.h"
#include "autotune/search/session.h"

namespace sylvite::tune {

// The share of seeds from 1 to `seeds` whose search finds a time within 3% of the best.
double replay_success(const History& history, SearchOptions options, int seeds);

}  // namespace sylvite::tune
