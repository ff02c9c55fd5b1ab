#pragma once

#include <optional>
#include <string>
#include <vector>

#include "autotune/records/trial_log.h"

namespace sylvite::tune {

struct Result {
  const History* history;
  std::optional<Verdict> verdict;  // None if the task is not decided.
};

// One page that needs no other file.
std::string report_html(const std::vector<Result>& results);

}  // namespace sylvite::tune
