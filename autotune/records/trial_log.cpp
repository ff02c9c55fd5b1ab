#include "autotune/records/trial_log.h"

#include <fcntl.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <sstream>

#include "autotune/records/files.h"
#include "autotune/records/json.h"
#include "autotune/records/names.h"
#include "autotune/search/statistics.h"

namespace sylvite::tune {
namespace {

namespace fs = std::filesystem;

std::string id_of(const Key& key) {
  return digest(
      {key.device, key.backend, key.op, key.variant, key.call, key.halide, key.code_or_sources()});
}

History& history_for(Histories& histories, const Key& key) {
  for (History& history : histories) {
    if (history.key.same_slot(key) && history.key.same_code(key)) return history;
  }
  return histories.emplace_back(History{key, {}, {}, {}, {}});
}

std::string line_of(const char* type, const Key& key, const Json& fields) {
  Json line{{"version", format_version}, {"type", type}, {"task", id_of(key)}};
  line.update(fields);
  return dump(line) + '\n';
}

double positive(const Field& time) {
  time.must_be(time.number() > 0, "above 0");
  return time.number();
}

Trial trial_from(const Field& line) {
  const Field name = line.at("status");
  const auto* const status = std::find(status_names.begin(), status_names.end(), name.text());
  name.must_be(status != status_names.end(), "ok or a kind of failure");
  Trial trial{knobs_from_json(line.at("knobs")),
              static_cast<Status>(status - status_names.begin()),
              line.text_or_empty("detail"),
              {},
              line.text_or_empty("code")};
  if (trial.status != Status::ok) return trial;
  for (const Field& time : line.at("microseconds").items()) trial.samples.push_back(positive(time));
  if (trial.samples.empty()) throw BadField("'microseconds' is empty");
  return trial;
}

Verdict verdict_from(const Field& line) {
  return {knobs_from_json(line.at("incumbent")),
          knobs_from_json(line.at("winner")),
          positive(line.at("microseconds")),
          positive(line.at("default_microseconds")),
          static_cast<int>(line.at("rounds").whole_number()),
          line.at("timestamp").whole_number(),
          line.text_or_empty("code")};
}

void read_log(const fs::path& file, Histories& histories) {
  std::map<std::string, History*> by_id;
  std::set<const History*> judged;
  const auto read_line = [&](const Json& json) {
    const Field line(json);
    check_version(line);
    const std::string type = line.at("type").text();
    line.at("type").must_be(type == "task" || type == "trial" || type == "verdict",
                            "task, trial or verdict");
    History*& history = by_id[line.at("task").text()];
    if (type == "task") {
      history = &history_for(histories, key_from_json(line));
      history->key = key_from_json(line);
      history->axes = axes_from_json(line.at("knobs"));
      history->defaults = knobs_from_json(line.at("default"));
    } else if (!history) {
      throw std::runtime_error("no earlier line describes its task");
    } else if (type == "verdict") {
      if (judged.insert(history).second) history->verdicts.emplace_back();
      history->verdicts.back() = verdict_from(line);
    } else {
      history->add(trial_from(line));
    }
  };

  std::istringstream lines(read_file(file));
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    if (line.find_first_not_of(" \r") == std::string::npos) continue;
    // A crash may cut the last line short. One with a carriage return is several lines run
    // together.
    if (lines.eof() && line.find('\r') == std::string::npos && !Json::accept(line)) break;
    reading(file.string() + ", line " + std::to_string(number),
            [&] { read_line(Json::parse(line)); });
  }
}

}  // namespace

void History::add(const Trial& trial) {
  const auto known = std::find_if(trials.begin(), trials.end(),
                                  [&](const Trial& other) { return other.knobs == trial.knobs; });
  if (known == trials.end()) {
    trials.push_back(trial);
  } else if (trial.status != Status::ok || trial.code != known->code) {
    *known = trial;
  }
}

const Trial* History::find(const Setting& knobs) const {
  for (const Trial& trial : trials) {
    if (trial.knobs == knobs) return &trial;
  }
  return nullptr;
}

bool History::failed(const Setting& knobs) const {
  const Trial* trial = find(knobs);
  return trial != nullptr && trial->status != Status::ok;
}

std::vector<const Trial*> History::ranking() const {
  std::multimap<double, const Trial*> by_time;
  for (const Trial& trial : trials) {
    if (trial.status == Status::ok) by_time.emplace(median(trial.samples), &trial);
  }
  std::vector<const Trial*> ranked;
  ranked.reserve(by_time.size());
  for (const auto& [time, trial] : by_time) ranked.push_back(trial);
  return ranked;
}

Histories read_logs(const std::vector<fs::path>& files) {
  Histories histories;
  for (const fs::path& file : files) read_log(file, histories);
  return histories;
}

TrialLog::TrialLog(const fs::path& file) : file_(file, O_WRONLY | O_CREAT | O_APPEND) {
  if (!file_.lock(false)) throw std::runtime_error("another run is writing " + file.string());
  read_log(file, histories_);
  const std::string content = read_file(file);
  const std::size_t whole_lines = content.rfind('\n') + 1;
  if (Json::accept(content.substr(whole_lines))) {
    file_.write("\n");
  } else {
    fs::resize_file(file, whole_lines);
  }
}

bool TrialLog::has_verdict(const Key& key) const {
  return std::any_of(histories_.begin(), histories_.end(), [&](const History& history) {
    return history.key.same_slot(key) && history.key.same_code(key) && !history.verdicts.empty();
  });
}

std::size_t TrialLog::trials_of_other_code(const Key& key) const {
  std::size_t count = 0;
  for (const History& history : histories_) {
    if (history.key.same_slot(key) && !history.key.same_code(key)) count += history.trials.size();
  }
  return count;
}

History& TrialLog::history_of(const Task& task) {
  History& history = history_for(histories_, task.key);
  history.key = task.key;
  history.axes = task.space.axes;
  history.defaults = task.defaults;
  Json fields = key_to_json(task.key);
  fields.update({{"knobs", axes_to_json(history.axes)}, {"default", knobs_to_json(task.defaults)}});
  file_.write(line_of("task", task.key, fields));
  return history;
}

void TrialLog::append(History& history, const Trial& trial) {
  Json fields{{"knobs", knobs_to_json(trial.knobs)}, {"status", name_of(trial.status)}};
  if (!trial.code.empty()) fields["code"] = trial.code;
  if (trial.status != Status::ok) fields["detail"] = trial.detail;
  for (const double time : trial.samples)
    fields["microseconds"].push_back(std::ceil(time * 1e3) / 1e3);
  file_.write(line_of("trial", history.key, fields));
  history.add(trial);
}

void TrialLog::append(History& history, const Verdict& verdict) {
  file_.write(line_of("verdict", history.key,
                      {{"incumbent", knobs_to_json(verdict.incumbent)},
                       {"winner", knobs_to_json(verdict.winner)},
                       {"code", verdict.code},
                       {"microseconds", verdict.microseconds},
                       {"default_microseconds", verdict.default_microseconds},
                       {"rounds", verdict.rounds},
                       {"timestamp", verdict.timestamp}}));
  file_.sync();
  history.verdicts = {verdict};
}

}  // namespace sylvite::tune
