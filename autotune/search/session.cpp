#include "autotune/search/session.h"

#include <algorithm>

#include "autotune/search/statistics.h"

namespace sylvite::tune {
namespace {

constexpr std::size_t finalists = 3;
constexpr int most_rounds = 25;

void add_once(std::vector<Setting>& settings, const Setting& setting) {
  if (std::find(settings.begin(), settings.end(), setting) == settings.end()) {
    settings.push_back(setting);
  }
}

}  // namespace

Times times_of(const History& history, const Space& space) {
  Times times;
  for (const Trial& trial : history.trials) {
    if (const auto point = space.find(trial.knobs)) {
      times[*point] = trial.status == Status::ok ? median(trial.samples) : failed_time;
    }
  }
  return times;
}

Session::Session(const Task& task, Setting incumbent, Lab& lab, TrialLog& log)
    : task_(&task),
      lab_(&lab),
      log_(&log),
      history_(&log.history_of(task)),
      incumbent_(std::move(incumbent)) {
  if (!history_->verdicts.empty()) incumbent_ = history_->verdicts.back().winner;
}

std::size_t Session::forget_other_code(Deadline deadline) {
  if (task_->recipe.foreign) return 0;
  // The fastest go first, since the deadline may leave no time to compile them all.
  std::vector<Setting> settings;
  for (const Trial* trial : history_->ranking()) settings.push_back(trial->knobs);
  std::vector<Trial>& trials = history_->trials;
  for (const Trial& trial : trials) {
    if (trial.status != Status::ok) settings.push_back(trial.knobs);
  }
  const auto codes = lab_->codes(*task_, settings, deadline);
  std::map<Setting, std::optional<std::string>> current;
  for (std::size_t i = 0; i < settings.size(); ++i) current[settings[i]] = codes[i];
  const auto outdated = [&](const Trial& trial) { return current.at(trial.knobs) != trial.code; };
  trials.erase(std::remove_if(trials.begin(), trials.end(), outdated), trials.end());
  return settings.size() - trials.size();
}

void Session::log_failure(const Setting& knobs, const Outcome& outcome) {
  log_->append(*history_,
               Trial{knobs, outcome.status, outcome.detail, {}, lab_->code_of(*task_, knobs)});
}

void Session::search(const SearchOptions& options, Deadline share, Deadline budget,
                     const std::function<void(const History&)>& on_progress) {
  const Space& space = task_->space;
  std::vector<Setting> batch;
  for (const Setting& required : {task_->defaults, incumbent_}) {
    if (!history_->find(required)) add_once(batch, required);
  }
  const double whole_share = share.seconds_left();
  // A verdict needs these two, so they go before any candidate that might hang.
  if (!try_out(batch, budget, on_progress) || history_->failed(task_->defaults)) return;

  const double reserve =
      std::clamp(whole_share / 4, seconds_for(fewest_rounds), seconds_for(most_rounds));
  // The contest must fit even if a worker has to start again.
  const double restart = std::min(whole_share / 5, 3.0);
  const Deadline cutoff = budget.within(budget.seconds_left() - reserve - restart);
  do {
    const std::size_t left = options.trials - std::min(history_->trials.size(), options.trials);
    batch.clear();
    for (const Space::Point point : propose(options.strategy, space, times_of(*history_, space),
                                            std::min(options.batch, left), options.seed)) {
      batch.push_back(space.setting(point));
    }
  } while (!batch.empty() && try_out(batch, cutoff, on_progress) && share.seconds_left() > reserve);
}

// False if the deadline cut it short.
bool Session::try_out(const std::vector<Setting>& candidates, Deadline deadline,
                      const std::function<void(const History&)>& on_progress) {
  // A candidate that hangs must leave time for the rest of its batch to be timed.
  const auto screened =
      lab_->screen(*task_, candidates, deadline.within(0.8 * deadline.seconds_left()));
  // Failures first: they cost nothing more, and timing the others may use up the budget.
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const std::optional<Outcome>& outcome = screened[i];
    if (outcome && !outcome->ok()) log_failure(candidates[i], *outcome);
  }
  try {
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      const std::optional<Outcome>& outcome = screened[i];
      if (outcome && outcome->ok()) log_->append(*history_, measure(candidates[i], deadline));
      on_progress(*history_);
    }
  } catch (const OutOfTime&) {
    return false;
  }
  return std::find(screened.begin(), screened.end(), std::nullopt) == screened.end();
}

Trial Session::measure(const Setting& knobs, Deadline deadline) {
  const Lineup lineup{{task_, knobs}};
  const std::vector<const Trial*> ranking = history_->ranking();
  const double hopeless = ranking.empty() ? failed_time : 1.5 * median(ranking.front()->samples);

  Outcome outcome = lab_->check(*task_, lineup, deadline);
  std::vector<double> samples;
  while (outcome.ok() && samples.size() < 5) {
    if (samples.size() == 2 && std::min(samples[0], samples[1]) > hopeless) break;
    outcome = lab_->time(*task_, lineup, deadline);
    samples.push_back(outcome.microseconds);
  }
  if (!outcome.ok()) samples.clear();
  return {knobs, outcome.status, outcome.detail, samples, lab_->code_of(*task_, knobs)};
}

// The incumbent first, then the default, which may beat an old tuning, then the fastest trials.
std::vector<Setting> Session::contenders() const {
  std::vector<Setting> settings;
  if (history_->find(incumbent_) && !history_->failed(incumbent_)) settings.push_back(incumbent_);
  add_once(settings, task_->defaults);
  const std::size_t places = settings.size() + finalists;
  for (const Trial* trial : history_->ranking()) {
    if (settings.size() < places && task_->space.find(trial->knobs))
      add_once(settings, trial->knobs);
  }
  return settings;
}

// A round times each contender and the all-default call; their checks cost about two rounds more.
double Session::seconds_for(int rounds) const {
  const Trial* baseline = history_->find(task_->defaults);
  if (!baseline || baseline->status != Status::ok) return 0;
  const double sample = std::max(2e-6 * median(baseline->samples), 4e-3);
  return sample * (finalists + 2) * (rounds + 2);
}

std::optional<Verdict> Session::decide(const Lineup& companions, Deadline share, Deadline budget) {
  try {
    while (const Trial* baseline = history_->find(task_->defaults)) {
      if (baseline->status != Status::ok) {
        throw std::runtime_error(std::string("its default failed (") + name_of(baseline->status) +
                                 "): " + baseline->detail);
      }
      if (auto verdict = hold_contest(companions, share, budget)) {
        log_->append(*history_, *verdict);
        return verdict;
      }
    }
  } catch (const OutOfTime&) {
    return std::nullopt;
  }
  return std::nullopt;
}

// Returns nothing if a contender fails. The failure is logged, which keeps it out of the next
// contest.
std::optional<Verdict> Session::hold_contest(const Lineup& companions, Deadline share,
                                             Deadline budget) {
  std::vector<Setting> settings = contenders();
  const std::size_t count = settings.size();
  std::vector<Lineup> lineups(count, companions);
  for (std::size_t i = 0; i < count; ++i) lineups[i].push_back({task_, settings[i]});
  const std::size_t own_default =
      std::find(settings.begin(), settings.end(), task_->defaults) - settings.begin();
  std::size_t all_default = own_default;
  if (!companions.empty()) {
    all_default = count;
    settings.push_back(task_->defaults);
    lineups.push_back({{task_, task_->defaults}});
  }
  const auto passes = [&](std::size_t i, const Outcome& outcome) {
    if (!outcome.ok()) log_failure(settings[i], outcome);
    return outcome.ok();
  };

  for (std::size_t i = 0; i < lineups.size(); ++i) {
    if (!passes(i, lab_->check(*task_, lineups[i], budget))) return std::nullopt;
  }
  std::vector<std::vector<double>> times(lineups.size());
  int rounds = 0;
  // More rounds tell smaller gains from noise, so they get a second even if the share is spent.
  const Deadline enough = budget.within(
      std::min(std::max(share.seconds_left(), 1.0), budget.seconds_left() - seconds_for(0)));
  for (; rounds < fewest_rounds || (rounds < most_rounds && !enough.passed()); ++rounds) {
    // Each round starts with a different contender, so that none always runs first.
    for (std::size_t turn = 0; turn < lineups.size(); ++turn) {
      const std::size_t i = (turn + rounds) % lineups.size();
      const Outcome outcome = lab_->time(*task_, lineups[i], budget);
      if (!passes(i, outcome)) return std::nullopt;
      times[i].push_back(outcome.microseconds);
    }
  }

  std::size_t winner = 0;
  for (std::size_t i = 1; i < count; ++i) {
    const bool leads = winner == 0 || median(times[i]) < median(times[winner]);
    if (leads && clearly_faster(times[i], times[0])) winner = i;
  }
  // The benefit of the doubt goes to the incumbent, unless the default was faster.
  if (median(times[own_default]) < median(times[winner])) winner = own_default;
  return Verdict{settings[0],
                 settings[winner],
                 median(times[winner]),
                 median(times[all_default]),
                 rounds,
                 milliseconds_since_1970(),
                 lab_->code_of(*task_, settings[winner])};
}

}  // namespace sylvite::tune
