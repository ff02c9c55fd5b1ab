#include "autotune/steps/measure.h"

#include <algorithm>
#include <cmath>

#include "autotune/dispatch.h"
#include "autotune/lab/worker_lab.h"
#include "autotune/records/tuning_file.h"
#include "autotune/report/confirmation.h"
#include "autotune/report/progress.h"
#include "autotune/report/text.h"
#include "autotune/search/statistics.h"
#include "autotune/steps/plan.h"
#include "runtime/core/error.h"

namespace sylvite::tune {
namespace {

using detail::concat;

// The knobs of the record in the output folder, else those that this build dispatches to.
Setting current_best(const Task& task, const DeviceInfo& device, const std::vector<Record>& records,
                     Lab& lab, Deadline budget, Progress& progress) {
  const auto found = [&](const Setting& given, const auto& timed_on_other_code) {
    Setting knobs = completed(given, task);
    if (knobs != task.defaults && !task.space.find(knobs)) return task.defaults;
    if (timed_on_other_code(knobs))
      progress.say(task.key.title() + ": its record was timed on other code");
    return knobs;
  };
  for (const Record& record : records) {
    if (!record.key.same_slot(task.key)) continue;
    return found(record.knobs, [&](const Setting& knobs) {
      if (!record.key.same_code(task.key)) return true;
      if (task.recipe.foreign) return false;
      return lab.codes(task, {knobs}, budget).front().value_or(record.code) != record.code;
    });
  }
  if (task.recipe.foreign) return task.defaults;
  for (const Choice& choice : dispatch(posing_as(device), task.key.op, task.key.call)) {
    if (choice.variant != task.key.variant) continue;
    return found(choice.knobs, [&](const Setting&) { return choice.timed_on_other_code; });
  }
  return task.defaults;
}

void keep_shard(Space& space, Shard shard) {
  std::size_t index = 0;
  // Each round of dealing starts with a different shard. Otherwise a knob with as many values as
  // there are shards would give each shard just one of them.
  space.keep_if([&](const Setting&) {
    ++index;
    return shard.owns(index + (index / shard.count));
  });
}

// Workloads with no verdict yet go first, or short runs would never reach the last ones.
void put_undecided_first(std::vector<Task>& tasks, const TrialLog& log) {
  std::vector<Key> undecided;
  for (const Task& task : tasks) {
    if (!log.has_verdict(task.key)) undecided.push_back(task.key);
  }
  std::stable_partition(tasks.begin(), tasks.end(), [&](const Task& task) {
    return std::any_of(undecided.begin(), undecided.end(),
                       [&](const Key& key) { return key.same_workload(task.key); });
  });
}

std::string status_line(const History& history, const Task& task, Deadline budget) {
  std::string line = concat(task.key.title(), ": ", history.trials.size(), " trials");
  if (const double speedup = searched_speedup(history); speedup > 0) {
    line += concat(", best ", duration_text(median(history.ranking().front()->samples)), " (",
                   ratio_text(speedup), ", unconfirmed)");
  }
  if (std::isfinite(budget.seconds_left()))
    line += concat(", ", std::lround(budget.seconds_left()), " s left");
  return line;
}

}  // namespace

bool measure_tasks(std::vector<Task> tasks, const DeviceInfo& device,
                   const std::filesystem::path& folder, const MeasureOptions& options,
                   Deadline budget) {
  KernelStore store(folder / "kernels", options.may_compile);
  for (Task& task : tasks) {
    if (options.may_compile) continue;
    fit_to_device(task, device);
    task.space.keep_if([&](const Setting& knobs) {
      detail::require(store.holds(task, knobs), folder.string(), " lacks kernels of ",
                      task.key.variant, "; run the build step, with all of its shards");
      return true;
    });
  }
  const std::vector<Record> records = read_tuning_file(tuning_file_for(folder, device.name));
  TrialLog log(folder / options.shard.log_name());
  put_undecided_first(tasks, log);
  WorkerLab lab(device, store, options.jobs, options.patience);
  Progress progress;
  progress.say(concat("tuning on ", device.id, ": ", device.name));

  bool all_tuned = true;
  Lineup companions;
  for (std::size_t i = 0; i < tasks.size() && !interrupted; ++i) {
    Task& task = tasks[i];
    if (i > 0 && !task.key.same_workload(tasks[i - 1].key)) companions.clear();
    try {
      const Setting incumbent = current_best(task, device, records, lab, budget, progress);
      keep_shard(task.space, options.shard);

      double weight_left = 0;
      for (std::size_t later = i; later < tasks.size(); ++later) weight_left += tasks[later].weight;
      const Deadline share = budget.within(budget.seconds_left() * (task.weight / weight_left));
      Session session(task, incumbent, lab, log);
      // If the default's code has changed, the log's older trials are in another history, and this
      // one is empty.
      const std::size_t set_aside =
          session.history().trials.empty()
              ? log.trials_of_other_code(task.key)
              : session.forget_other_code(share.within(share.seconds_left() / 2));
      if (set_aside > 0) {
        progress.say(
            concat(task.key.title(), ": ", set_aside,
                   " logged trials are not known to be of this code, so they may be repeated"));
      }
      session.search(options.search, share, budget, [&](const History& history) {
        progress.show(status_line(history, task, budget));
      });
      const std::optional<Verdict> verdict = session.decide(companions, share, budget);
      if (!verdict) {
        progress.say(task.key.title() + ": not decided in time; run again to resume");
        continue;
      }
      if (verdict->winner != task.defaults) companions.push_back({&task, verdict->winner});
      progress.say(concat(task.key.title(), ": ", duration_text(verdict->microseconds), " a call, ",
                          ratio_text(verdict->speedup()), " the default's speed, with ",
                          knobs_text(verdict->winner, task.defaults)));
      const std::string note = unconfirmed_note(session.history(), *verdict);
      if (!note.empty()) progress.say(task.key.title() + ": " + note);
    } catch (const std::system_error&) {
      throw;  // A full disk, say, which the next task would meet too.
    } catch (const std::runtime_error& error) {
      progress.say(concat(task.key.title(), " cannot be tuned: ", error.what()));
      all_tuned = false;
    }
  }
  return all_tuned;
}

}  // namespace sylvite::tune
