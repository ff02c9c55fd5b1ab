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
  // These run the task's workload, and throw OutOfTime at the deadline.
  virtual Outcome check(const Task& task, const Lineup& lineup, Deadline deadline) = 0;
  virtual Outcome time(const Task& task, const Lineup& lineup, Deadline deadline) = 0;
};

}  // namespace sylvite::tune
