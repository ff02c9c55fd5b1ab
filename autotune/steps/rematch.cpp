#include "autotune/steps/rematch.h"

#include "autotune/search/statistics.h"
#include "autotune/steps/plan.h"

namespace sylvite::tune {

namespace {

std::string failure_text(const Outcome& outcome) {
  // A compiler's messages may run to thousands of lines.
  const std::string first_line = outcome.detail.substr(0, outcome.detail.find('\n'));
  return std::string("failed (") + name_of(outcome.status) + "): " + first_line;
}

std::string why_invalid(const Task& task, const Setting& knobs, const DeviceInfo& device) try {
  return generator_takes(task, knobs, device) ? "" : "its knobs are no longer valid together";
} catch (const std::invalid_argument& error) {
  return error.what();
}

}  // namespace

std::pair<double, double> time_in_turns(Lab& lab, const Lineup& first, const Lineup& second,
                                        Deadline budget) {
  constexpr int rounds = 15;
  const std::array lineups{first, second};
  std::array<std::vector<double>, 2> times;
  for (int round = 0; round < rounds; ++round) {
    // The two take turns to go first.
    for (const int side : {round % 2, 1 - (round % 2)}) {
      const Outcome outcome = lab.time(*first.front().task, lineups.at(side), budget);
      if (!outcome.ok()) throw std::runtime_error("timing it " + failure_text(outcome));
      times.at(side).push_back(outcome.microseconds);
    }
  }
  return {median(times[0]), median(times[1])};
}

void Rematch::add(Record record, const DeviceInfo& device) {
  const Task task = task_of_record(record.key, device);
  record.knobs = completed(record.knobs, task);
  const std::string invalid = why_invalid(task, record.knobs, device);
  const auto built = task.built_in.find(compiled_knobs(task, record.knobs));
  if (invalid.empty() && built == task.built_in.end()) require_generator(task);
  other_code_ |= !record.key.same_code(task.key) ||
                 (built != task.built_in.end() && built->second.code != record.code);

  // If the default has become what was the tuning, the time that stands for it is the tuning's.
  if (!record.is_default() && record.knobs == task.defaults) {
    record.default_microseconds = record.microseconds;
  }
  record.key = task.key;
  record.default_knobs = task.defaults;
  if (record.is_default()) record.revert_to_default();
  records_.push_back(record);
  tasks_.push_back(task);
  if (!invalid.empty()) revert(records_.size() - 1, invalid);
}

Lineup Rematch::tuned() const {
  Lineup lineup;
  for (std::size_t i = 0; i < records_.size(); ++i) {
    if (!records_[i].is_default()) lineup.push_back({&tasks_[i], records_[i].knobs});
  }
  return lineup;
}

Lineup Rematch::untuned() const {
  Lineup lineup = tuned();
  for (Entry& entry : lineup) entry.knobs = entry.task->defaults;
  return lineup;
}

void Rematch::revert(std::size_t index, const std::string& reason) {
  records_[index].revert_to_default();
  reversions_.push_back(records_[index].key.title() + " goes back to the default: " + reason);
}

// Checks each record alone. False if none of them fails.
bool Rematch::revert_failures(Lab& lab, Deadline budget) {
  const std::size_t before = reversions_.size();
  for (std::size_t i = 0; i < records_.size(); ++i) {
    if (records_[i].is_default()) continue;
    const Outcome outcome = lab.check(tasks_[i], {{&tasks_[i], records_[i].knobs}}, budget);
    // A full disk or a missing linker fails like this too, and is no reason to lose a tuning.
    if (outcome.status == Status::compile) throw std::runtime_error("it " + failure_text(outcome));
    if (!outcome.ok()) revert(i, "it " + failure_text(outcome));
  }
  return reversions_.size() > before;
}

void Rematch::check(Lab& lab, Deadline budget) {
  while (has_tuning()) {
    const Outcome baseline = lab.check(tasks_.front(), untuned(), budget);
    if (!baseline.ok()) throw std::runtime_error("the default " + failure_text(baseline));
    const Outcome together = lab.check(tasks_.front(), tuned(), budget);
    if (together.ok()) break;
    if (!revert_failures(lab, budget)) throw std::runtime_error("it " + failure_text(together));
  }
  for (std::size_t i = 0; i < records_.size(); ++i) {
    records_[i].code = lab.code_of(tasks_[i], records_[i].knobs);
  }
}

void Rematch::time(Lab& lab, Deadline budget) {
  if (!has_tuning()) return;
  const auto [tuned_time, default_time] = time_in_turns(lab, tuned(), untuned(), budget);
  for (Record& record : records_) {
    record.microseconds = tuned_time;
    record.default_microseconds = default_time;
  }
}

}  // namespace sylvite::tune
