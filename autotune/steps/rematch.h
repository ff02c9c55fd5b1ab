// One workload's records against its default, on today's code.
#pragma once

#include <string>
#include <vector>

#include "autotune/lab/lab.h"
#include "autotune/records/tuning_file.h"

namespace sylvite::tune {

// The median microseconds of two checked lineups of one workload, timed in turns.
std::pair<double, double> time_in_turns(Lab& lab, const Lineup& first, const Lineup& second,
                                        Deadline budget);

// Any step may throw OutOfTime, or std::runtime_error if the workload cannot be run at all.
class Rematch {
 public:
  // Throws if this build cannot run the record. If its knobs are no longer valid, it takes the
  // default's.
  void add(Record record, const DeviceInfo& device);

  // Whether there is anything to check and time: a record that differs from the default.
  [[nodiscard]] bool has_tuning() const { return !tuned().empty(); }
  [[nodiscard]] bool was_timed_on_other_code() const { return other_code_; }

  // Compiles and checks. A record that fails takes the default's knobs.
  void check(Lab& lab, Deadline budget);
  // Times the records together, in turns with the default, in the lab that checked them.
  void time(Lab& lab, Deadline budget);

  // The records as they now stand, in the order added.
  [[nodiscard]] const std::vector<Record>& records() const { return records_; }
  // A line for each record that took the default's knobs, with the reason.
  [[nodiscard]] const std::vector<std::string>& reversions() const { return reversions_; }

 private:
  // The records that differ from the default, with their own knobs or with the default's.
  [[nodiscard]] Lineup tuned() const;
  [[nodiscard]] Lineup untuned() const;
  void revert(std::size_t index, const std::string& reason);
  bool revert_failures(Lab& lab, Deadline budget);

  std::vector<Record> records_;
  std::vector<Task> tasks_;  // One for each record.
  std::vector<std::string> reversions_;
  bool other_code_ = false;
};

}  // namespace sylvite::tune
