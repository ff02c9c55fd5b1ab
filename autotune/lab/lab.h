// Where the search has candidates compiled, checked and timed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "autotune/lab/deadline.h"
#include "autotune/task.h"

namespace sylvite::tune {

struct Outcome {
  Status status = Status::ok;
  std::string detail;
  double microseconds = 0;

  [[nodiscard]] bool ok() const { return status == Status::ok; }
};

// One kernel with one setting of its knobs.
struct Entry {
  const Task* task;
  Setting knobs;
};
// Settings for some of a workload's kernels. The others run their defaults.
using Lineup = std::vector<Entry>;

class Lab {
 public:
  Lab() = default;
  Lab(const Lab&) = delete;
  Lab& operator=(const Lab&) = delete;
  virtual ~Lab() = default;

  // Compiles the candidates side by side and checks them at awkward sizes. Those that the deadline
  // cut short have no outcome.
  virtual std::vector<std::optional<Outcome>> screen(const Task& task,
                                                     const std::vector<Setting>& candidates,
                                                     Deadline deadline) = 0;
  // The hash of each candidate's code, or empty text if it does not compile. Those that the
  // deadline cut short have none.
  virtual std::vector<std::optional<std::string>> codes(const Task& task,
                                                        const std::vector<Setting>& candidates,
                                                        Deadline deadline) = 0;
  // These run the task's workload, and throw OutOfTime at the deadline.
  virtual Outcome check(const Task& task, const Lineup& lineup, Deadline deadline) = 0;
  virtual Outcome time(const Task& task, const Lineup& lineup, Deadline deadline) = 0;

  // For a candidate that has been screened or checked, and so needs no compiling.
  std::string code_of(const Task& task, const Setting& knobs) {
    return codes(task, {knobs}, Deadline::in(0)).front().value_or("");
  }
};

}  // namespace sylvite::tune
