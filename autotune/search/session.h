// Tuning one kernel on one workload. The search times many candidates once each. The contest then
// times the fastest of them in turns with the incumbent, the best known so far, and gives a
// verdict. `share` is this kernel's part of the time, and `budget` is the end of the whole run.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "autotune/lab/lab.h"
#include "autotune/records/trial_log.h"
#include "autotune/search/strategy.h"

namespace sylvite::tune {

struct SearchOptions {
  Strategy strategy = Strategy::climb;
  std::size_t batch = 1;          // Candidates compiled at once.
  std::size_t trials = SIZE_MAX;  // Counting those already in the log.
  std::uint32_t seed = 1;
};

// The results for those of the trials that lie in the space.
Times times_of(const History& history, const Space& space);

class Session {
 public:
  // `incumbent` is the best known before this log's own verdicts.
  Session(const Task& task, Setting incumbent, Lab& lab, TrialLog& log);

  // Sets aside the logged trials whose knobs no longer generate the code that was timed, so that
  // the search may try them again, and returns their number. It compiles each one that the lab
  // lacks, and also sets aside those that the deadline leaves no time for.
  std::size_t forget_other_code(Deadline deadline);

  // Tries the default and the incumbent, then searches until `share` less the time that `decide`
  // will need. Work in hand may run on to `budget`.
  void search(const SearchOptions& options, Deadline share, Deadline budget,
              const std::function<void(const History&)>& on_progress);

  // Times the finalists in turns against the incumbent, beside `companions`, the winners for the
  // workload's earlier kernels. Nothing if the budget ends first. Throws if the default fails.
  std::optional<Verdict> decide(const Lineup& companions, Deadline share, Deadline budget);

  [[nodiscard]] const History& history() const { return *history_; }

 private:
  bool try_out(const std::vector<Setting>& candidates, Deadline deadline,
               const std::function<void(const History&)>& on_progress);
  void log_failure(const Setting& knobs, const Outcome& outcome);
  Trial measure(const Setting& knobs, Deadline deadline);
  [[nodiscard]] std::vector<Setting> contenders() const;
  [[nodiscard]] double seconds_for(int rounds) const;
  std::optional<Verdict> hold_contest(const Lineup& companions, Deadline share, Deadline budget);

  const Task* task_;
  Lab* lab_;
  TrialLog* log_;
  History* history_;
  Setting incumbent_;
};

}  // namespace sylvite::tune
