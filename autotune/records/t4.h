// Trials in the Open Autotuning Results Schema (T4), which Kernel Tuner reads and writes.
#pragma once

#include <string>

#include "autotune/records/trial_log.h"

namespace sylvite::tune {

std::string to_t4(const History& history);

}  // namespace sylvite::tune
