// The trial log: one JSON object a line, only ever appended to.
#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <vector>

#include "autotune/records/open_file.h"
#include "autotune/task.h"

namespace sylvite::tune {

// All that the logs say of one task.
struct History {
  Key key;
  std::vector<Axis> axes;
  Setting defaults;
  // One for each setting. A trial of other code replaces an earlier one, and so does a failure.
  std::vector<Trial> trials;
  std::vector<Verdict> verdicts;  // The latest of each log.

  void add(const Trial& trial);
  [[nodiscard]] const Trial* find(const Setting& knobs) const;
  [[nodiscard]] bool failed(const Setting& knobs) const;
  // The trials that succeeded, fastest first.
  [[nodiscard]] std::vector<const Trial*> ranking() const;
};

using Histories = std::deque<History>;

// Merges the logs. A last line that a crash cut short is left out; other damage is an error.
Histories read_logs(const std::vector<std::filesystem::path>& files);

class TrialLog {
 public:
  // Reads what is there, and keeps other runs out.
  explicit TrialLog(const std::filesystem::path& file);

  [[nodiscard]] bool has_verdict(const Key& key) const;
  // Those from when the default's code, or Halide, was different. They have a History of their own.
  [[nodiscard]] std::size_t trials_of_other_code(const Key& key) const;
  History& history_of(const Task& task);
  void append(History& history, const Trial& trial);
  void append(History& history, const Verdict& verdict);

 private:
  OpenFile file_;
  Histories histories_;
};

}  // namespace sylvite::tune
