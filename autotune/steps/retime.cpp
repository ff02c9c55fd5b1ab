#include "autotune/steps/retime.h"

#include <fcntl.h>

#include <algorithm>
#include <deque>
#include <iostream>
#include <set>

#include "autotune/lab/parallel.h"
#include "autotune/lab/worker_lab.h"
#include "autotune/records/open_file.h"
#include "autotune/records/pruning.h"
#include "autotune/records/temporary_folder.h"
#include "autotune/report/progress.h"
#include "autotune/report/text.h"
#include "autotune/steps/rematch.h"
#include "runtime/core/error.h"
#include "runtime/core/tensor.h"

namespace sylvite::tune {

namespace {

namespace fs = std::filesystem;
using detail::concat;

// One workload of one file.
struct RetimeJob {
  fs::path file;
  std::vector<Record> stored;  // As the file has them, in the order of the rematch's records.
  Rematch rematch;
  std::string problem;  // Why it was given up.
  bool done = false;

  [[nodiscard]] std::string title() const {
    return stored.front().key.op + ' ' + stored.front().key.workload;
  }
  // Runs a step, unless an earlier one failed. Returns whether it succeeded.
  template <class Step>
  bool attempt(const Step& step) {
    try {
      if (problem.empty()) step();
    } catch (const OutOfTime&) {
      problem = "the time ran out";
    } catch (const std::runtime_error& error) {
      problem = error.what();
    }
    return problem.empty();
  }
};

TuningFiles read_all(const std::vector<fs::path>& names) {
  TuningFiles files;
  for (const fs::path& name : names) {
    detail::require(fs::exists(name), "there is no tuning file ", name.string());
    files[fs::canonical(name)] = read_tuning_file(name);
  }
  return files;
}

bool is_asked_for(const Record& record, const RetimeOptions& options) {
  const std::vector<std::string>& ops = options.operators;
  return ops.empty() || std::count(ops.begin(), ops.end(), record.key.op) != 0;
}

// Reads the files afresh, since another run may have changed them, lets `change` edit them, and
// writes back those in which it changed something.
template <class Change>
void rewrite(const std::vector<fs::path>& names, const Change& change) {
  std::set<fs::path> folders;
  for (const auto& [file, records] : read_all(names)) folders.insert(file.parent_path());
  std::deque<OpenFile> locks;
  for (const fs::path& folder : folders) locks.emplace_back(folder, O_RDONLY).lock(true);

  const TuningFiles before = read_all(names);
  TuningFiles after = before;
  change(after);
  const auto unchanged = [](const Record& a, const Record& b) {
    return a.knobs == b.knobs && a.microseconds == b.microseconds && a.retimed == b.retimed;
  };
  for (const auto& [file, records] : after) {
    const std::vector<Record>& old = before.at(file);
    if (std::equal(old.begin(), old.end(), records.begin(), records.end(), unchanged)) continue;
    write_tuning_file(file, records);
    const auto defaults =
        std::count_if(records.begin(), records.end(), std::mem_fn(&Record::is_default));
    std::cout << "wrote " << file.string() << ": " << records.size() << " of " << old.size()
              << " records remain, and " << defaults << " of those hold the default\n";
  }
}

// Counts in `left` the records that this build cannot run.
std::vector<RetimeJob> jobs_for(const RetimeOptions& options, const DeviceInfo& device,
                                Progress& progress, std::size_t& left) {
  std::vector<RetimeJob> jobs;
  for (const auto& [file, records] : read_all(options.files)) {
    const auto first_of_file = static_cast<std::ptrdiff_t>(jobs.size());
    for (const Record& record : records) {
      const Key& key = record.key;
      const bool is_ours =
          key.device == device.name && key.backend == detail::name_of(device.limits.backend);
      if (!is_ours || !is_asked_for(record, options)) continue;
      auto job = std::find_if(
          jobs.begin() + first_of_file, jobs.end(),
          [&](const RetimeJob& known) { return known.stored.front().key.same_workload(key); });
      if (job == jobs.end()) job = jobs.insert(job, RetimeJob{file, {}, {}, "", false});
      try {
        job->rematch.add(record, device);
        job->stored.push_back(record);
      } catch (const std::exception& error) {
        progress.say(concat(key.title(), " is left as it was: ", error.what()));
        ++left;
        if (job->stored.empty()) jobs.erase(job);
      }
    }
  }
  return jobs;
}

// In waves: every lab sets up and checks a workload at once, which is most of the work. Then each
// in turn has the device and the processor to itself.
void run_in_waves(const std::vector<RetimeJob*>& queue, const RetimeOptions& options,
                  const DeviceInfo& device, Deadline budget, Progress& progress) {
  const TemporaryFolder scratch(fs::temp_directory_path());
  KernelStore store(scratch.path(), true);
  const std::size_t width = workers_that_fit(device, options.jobs);
  std::deque<WorkerLab> labs;
  while (labs.size() < width) labs.emplace_back(device, store, 1, options.patience, true);

  for (std::size_t start = 0; start < queue.size() && !budget.passed(); start += width) {
    const std::size_t count = std::min(width, queue.size() - start);
    in_parallel(count, count, [&](std::size_t i, std::size_t /*thread*/) {
      RetimeJob& job = *queue[start + i];
      job.attempt([&] { job.rematch.check(labs[i], budget); });
    });
    for (std::size_t i = 0; i < count; ++i) {
      RetimeJob& job = *queue[start + i];
      job.done = job.attempt([&] { job.rematch.time(labs[i], budget); });
      if (!job.done || !job.rematch.has_tuning()) continue;
      const Record& now = job.rematch.records().front();
      progress.say(concat(job.title(), ": ", duration_text(now.microseconds), " a call, ",
                          ratio_text(now.speedup()), " the default's speed; it was ",
                          duration_text(job.stored.front().microseconds), " and ",
                          ratio_text(job.stored.front().speedup()),
                          job.rematch.was_timed_on_other_code() ? ", timed on other code" : ""));
    }
  }
  for (const WorkerLab& lab : labs) lab.stop();
}

void apply_to(std::vector<Record>& records, const RetimeJob& job, std::int64_t now) {
  for (Record& record : records) {
    for (std::size_t i = 0; i < job.stored.size(); ++i) {
      if (!record.key.same_slot(job.stored[i].key) || record.knobs != job.stored[i].knobs) continue;
      record = job.rematch.records()[i];
      record.retimed = now;
      if (record.speedup() < 1) record.revert_to_default();
      break;
    }
  }
}

double least_speedup(double min_gain) { return 1 + (min_gain / 100); }

}  // namespace

bool retime(const RetimeOptions& options, const DeviceInfo& device, Deadline budget) {
  Progress progress;
  std::size_t left = 0;
  std::vector<RetimeJob> jobs = jobs_for(options, device, progress, left);
  detail::require(!jobs.empty() || left > 0, "these files have no record to time for ", device.name,
                  " on ", detail::name_of(device.limits.backend));

  std::vector<RetimeJob*> queue;
  for (RetimeJob& job : jobs) {
    job.done = !job.rematch.has_tuning();
    if (!job.done) queue.push_back(&job);
  }
  // Those that have waited longest go first, so that a second short run reaches the rest.
  std::stable_sort(queue.begin(), queue.end(), [](const RetimeJob* a, const RetimeJob* b) {
    return a->stored.front().retimed < b->stored.front().retimed;
  });
  progress.say(concat("timing ", queue.size(), " workloads on ", device.id, ": ", device.name));
  run_in_waves(queue, options, device, budget, progress);

  std::size_t unreached = 0;
  for (const RetimeJob& job : jobs) {
    if (job.done) {
      for (const std::string& line : job.rematch.reversions()) progress.say(line);
      continue;
    }
    left += job.stored.size();
    unreached += job.problem.empty() ? 1 : 0;
    if (!job.problem.empty())
      progress.say(concat(job.title(), " is left as it was: ", job.problem));
  }
  if (unreached > 0)
    progress.say(concat("the time ran out before ", unreached, " workloads; run again for those"));

  const std::int64_t now = milliseconds_since_1970();
  rewrite(options.files, [&](TuningFiles& files) {
    for (const RetimeJob& job : jobs) {
      if (job.done) apply_to(files.at(job.file), job, now);
    }
    if (!options.min_gain) return;
    prune(files, least_speedup(*options.min_gain),
          [&](const Record& record) { return record.retimed == now; });
  });
  return left == 0;
}

void prune_by_stored_times(const RetimeOptions& options) {
  rewrite(options.files, [&](TuningFiles& files) {
    prune(files, least_speedup(options.min_gain.value_or(0)),
          [&](const Record& record) { return is_asked_for(record, options); });
  });
}

}  // namespace sylvite::tune
