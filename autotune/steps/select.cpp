#include "autotune/steps/select.h"

#include <fcntl.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <set>

#include "autotune/records/files.h"
#include "autotune/records/names.h"
#include "autotune/records/open_file.h"
#include "autotune/records/t4.h"
#include "autotune/records/tuning_file.h"
#include "autotune/report/report.h"

namespace sylvite::tune {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> log_files(const std::vector<fs::path>& places) {
  std::set<fs::path> files;
  for (const fs::path& place : places) {
    if (!fs::is_directory(place)) {
      files.insert(place);
      continue;
    }
    for (const fs::directory_entry& entry : fs::directory_iterator(place)) {
      if (entry.path().extension() == ".jsonl") files.insert(entry);
    }
  }
  if (files.empty())
    throw std::runtime_error("there is no trial log in " + places.front().string());
  return {files.begin(), files.end()};
}

std::int64_t latest_verdict(const History& history) {
  std::int64_t latest = 0;
  for (const Verdict& verdict : history.verdicts) latest = std::max(latest, verdict.timestamp);
  return latest;
}

// Shards may have run on different cards, so their verdicts compare by speed-up, not by time.
std::vector<Result> results_of(const Histories& histories) {
  std::vector<Result> results;
  for (const History& history : histories) {
    const auto supersedes = [&](const History& other) {
      return other.key.same_slot(history.key) && latest_verdict(other) > latest_verdict(history);
    };
    if (history.trials.empty()) continue;
    if (!history.verdicts.empty() && std::any_of(histories.begin(), histories.end(), supersedes))
      continue;
    std::optional<Verdict> best;
    for (const Verdict& verdict : history.verdicts) {
      if (history.failed(verdict.winner)) continue;
      if (!best || verdict.speedup() > best->speedup()) best = verdict;
    }
    results.push_back({&history, best});
  }
  return results;
}

// A workload's kernels are tuned in turn, so its latest verdict timed all of their winners.
const Verdict& whole_call(const Key& key, const Verdict& own, const std::vector<Result>& results) {
  const Verdict* latest = &own;
  for (const auto& [history, verdict] : results) {
    if (verdict && history->key.same_workload(key) && verdict->timestamp > latest->timestamp) {
      latest = &*verdict;
    }
  }
  return *latest;
}

// If a workload's winners together were slower than its defaults, all of them give way.
std::vector<Result> without_slowdowns(const std::vector<Result>& results) {
  std::vector<Result> kept = results;
  for (auto& [history, verdict] : kept) {
    if (!verdict) continue;
    if (std::min(verdict->speedup(), whole_call(history->key, *verdict, results).speedup()) >= 1)
      continue;
    verdict->winner = history->defaults;
    verdict->microseconds = verdict->default_microseconds;
  }
  return kept;
}

Record record_of(const History& history, const Verdict& verdict,
                 const std::vector<Result>& results) {
  const Verdict& whole = whole_call(history.key, verdict, results);
  const bool is_default = verdict.winner == history.defaults;
  return {history.key,
          verdict.winner,
          history.defaults,
          whole.microseconds,
          whole.default_microseconds,
          is_default ? history.key.default_code : verdict.code};
}

void merge(std::vector<Record>& records, const Result& result, const std::vector<Result>& results) {
  const History& history = *result.history;
  const auto old = std::find_if(records.begin(), records.end(), [&](const Record& each) {
    return each.key.same_slot(history.key);
  });
  // `retime` has checked and timed this record since the logs last had anything to say of it.
  if (old != records.end() && old->retimed > latest_verdict(history)) return;
  const Trial* trial = old == records.end() ? nullptr : history.find(old->knobs);
  const bool current = old != records.end() && old->key.same_code(history.key) &&
                       (!trial || old->code.empty() || trial->code == old->code);
  const bool refuted = current && history.failed(old->knobs);
  if (!result.verdict) {
    if (refuted) records.erase(old);
    return;
  }
  const Record record = record_of(history, *result.verdict, results);
  if (old == records.end()) {
    records.push_back(record);
    return;
  }
  // If these logs never timed the old record's knobs against the winner, the greater speed-up
  // stays.
  const bool raced = old->knobs == result.verdict->incumbent || old->knobs == record.knobs;
  const bool faster = record.speedup() > old->speedup();
  if (!current || refuted || raced || faster) *old = record;
}

void drop_ties(std::vector<Record>& records, const Key& winner) {
  const auto ties = [&](const Record& record) {
    return record.key.ties_with(winner) && !record.key.same_slot(winner);
  };
  records.erase(std::remove_if(records.begin(), records.end(), ties), records.end());
}

}  // namespace

bool select_winners(const std::vector<fs::path>& logs, const fs::path& out,
                    const std::vector<Task>* only) {
  const std::vector<fs::path> files = log_files(logs);
  fs::create_directories(out);
  // Shards that share a folder may finish together.
  const OpenFile folder(out, O_RDONLY);
  folder.lock(true);
  const Histories histories = read_logs(files);
  std::vector<Result> results = without_slowdowns(results_of(histories));
  const auto is_passed_over = [&](const Result& result) {
    return only && std::none_of(only->begin(), only->end(), [&](const Task& task) {
             return task.key.same_slot(result.history->key);
           });
  };
  results.erase(std::remove_if(results.begin(), results.end(), is_passed_over), results.end());

  std::map<fs::path, std::vector<Record>> tunings;
  for (const Result& result : results) {
    const fs::path file = tuning_file_for(out, result.history->key.device);
    if (tunings.count(file) == 0) tunings[file] = read_tuning_file(file);
    merge(tunings[file], result, results);
    if (only && result.verdict) drop_ties(tunings[file], result.history->key);
  }
  for (const auto& [file, records] : tunings) {
    if (records.empty() && !fs::exists(file)) continue;
    write_tuning_file(file, records);
    std::cout << "wrote " << file.string() << '\n';
  }

  fs::create_directories(out / "t4");
  for (const Result& result : results) {
    const Key& key = result.history->key;
    const std::string name = slug(key.variant + ' ' + key.backend) + '-' +
                             digest({key.device, key.call, key.code_or_sources()});
    replace_file(out / "t4" / (name + ".json"), to_t4(*result.history));
  }
  replace_file(out / "report.html", report_html(results));
  std::cout << "wrote " << (out / "report.html").string() << '\n';
  return std::any_of(results.begin(), results.end(),
                     [](const Result& each) { return each.verdict.has_value(); });
}

}  // namespace sylvite::tune
