// The search times each candidate once, so noise can pass for a gain. Only the contest confirms
// one.
#pragma once

#include <string>

#include "autotune/records/trial_log.h"
#include "autotune/report/text.h"
#include "autotune/search/statistics.h"

namespace sylvite::tune {

// The fastest trial's speed-up over the default's trial, or 0 if the default has no time.
inline double searched_speedup(const History& history) {
  const Trial* baseline = history.find(history.defaults);
  if (!baseline || baseline->status != Status::ok) return 0;
  return median(baseline->samples) / median(history.ranking().front()->samples);
}

inline double confirmed_speedup(const History& history, const Verdict& verdict) {
  return verdict.winner == history.defaults ? 1 : verdict.speedup();
}

// A sentence for the user if the search showed a gain that the contest did not; otherwise empty.
inline std::string unconfirmed_note(const History& history, const Verdict& verdict) {
  constexpr double noticeable = 1.02;
  const double seen = searched_speedup(history);
  if (seen < noticeable * confirmed_speedup(history, verdict)) return "";
  return "the search saw " + ratio_text(seen) + ", but the contest of " +
         std::to_string(verdict.rounds) + " rounds did not confirm it" +
         (verdict.winner == history.defaults ? ", so the default stays" : "");
}

}  // namespace sylvite::tune
