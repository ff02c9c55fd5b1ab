#include "autotune/report/report.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "autotune/report/charts.h"
#include "autotune/report/confirmation.h"
#include "autotune/report/text.h"
#include "autotune/search/statistics.h"

namespace sylvite::tune {
namespace {

constexpr const char* head = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>sylvite tuning report</title>
<style>
:root { color-scheme: light dark }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 60em; margin: 2em auto; padding: 0 1em }
h2 { margin-top: 2em; border-top: 1px solid #8886; padding-top: 1em }
h2, p, li { overflow-wrap: anywhere }
figure { display: inline-block; vertical-align: top; margin: 0 1em 1em 0 }
svg { max-width: 100%; font-size: 12px; fill: currentColor }
pre { white-space: pre-wrap; margin: 0 }
.plain { fill: #9aa5b1 }
.marked { fill: #d9622b }
.rule { stroke: #8886 }
.cross { stroke: #c33 }
.best { fill: none; stroke: #d9622b; stroke-width: 2 }
</style>
<h1>sylvite tuning report</h1>
)";

void add_summary(std::ostream& page, const std::vector<Result>& results) {
  std::vector<Bar> bars;
  double longest = 1;
  for (const auto& [history, verdict] : results) {
    if (!verdict) continue;
    bars.push_back({history->key.title() + ", " + history->key.backend, verdict->speedup(),
                    ratio_text(verdict->speedup()), verdict->winner != history->defaults});
    longest = std::max(longest, verdict->speedup());
  }
  page << "<h2>Speed-up over the default</h2><p>Of the whole call, measured in turns with the "
          "default. A workload's later kernels include the gain of its earlier ones.</p>"
       << bar_chart(bars, longest, 480, 340) << '\n';
}

void add_knob_effects(std::ostream& page, const Result& result, double baseline, double ceiling) {
  const std::vector<const Trial*> ranking = result.history->ranking();
  const auto has = [](const Setting& knobs, const std::string& name, const std::string& value) {
    return knobs.count(name) != 0 && knobs.at(name) == value;
  };
  page << "<h3>Each knob's effect</h3><p>The best speed-up seen with each value. The winner's is "
          "in colour.</p>";
  for (const Axis& axis : result.history->axes) {
    std::vector<Bar> bars;
    for (const std::string& value : axis.values) {
      const auto best = std::find_if(ranking.begin(), ranking.end(), [&](const Trial* trial) {
        return has(trial->knobs, axis.name, value);
      });
      const double speedup =
          best == ranking.end() ? 0 : std::min(baseline / median((*best)->samples), ceiling);
      bars.push_back({value, speedup, speedup == 0 ? "no time" : ratio_text(speedup),
                      result.verdict && has(result.verdict->winner, axis.name, value)});
    }
    page << "<figure><figcaption>" << escaped(axis.name) << "</figcaption>"
         << bar_chart(bars, std::min(searched_speedup(*result.history), ceiling), 60, 130)
         << "</figure>\n";
  }
}

void add_failures(std::ostream& page, const History& history) {
  std::map<Status, double> counts;
  std::ostringstream list;
  for (const Trial& trial : history.trials) {
    if (trial.status == Status::ok) continue;
    ++counts[trial.status];
    list << "<li>" << name_of(trial.status) << ", with "
         << escaped(knobs_text(trial.knobs, history.defaults)) << "<pre>" << escaped(trial.detail)
         << "</pre></li>\n";
  }
  page << "<h3>Failures by kind</h3>";
  if (counts.empty()) {
    page << "<p>None.</p>\n";
    return;
  }
  std::vector<Bar> bars;
  bars.reserve(counts.size());
  for (const auto& [status, count] : counts)
    bars.push_back({name_of(status), count, fixed_text(count, 0), false});
  page << bar_chart(bars, static_cast<double>(history.trials.size()), 70, 400)
       << "<details><summary>Each failure</summary><ul>" << list.str() << "</ul></details>\n";
}

void add_task(std::ostream& page, const Result& result) {
  const auto& [history, verdict] = result;
  const Key& key = history->key;
  page << "<h2>" << escaped(key.title()) << "</h2><p>"
       << escaped(key.device + ", " + key.backend + ", Halide " + key.halide) << ". <code>"
       << escaped(key.call) << "</code></p><p>";
  if (verdict) {
    page << duration_text(verdict->microseconds) << " a call with <code>"
         << escaped(knobs_text(verdict->winner, history->defaults))
         << "</code>, against the default's " << duration_text(verdict->default_microseconds)
         << ", over " << verdict->rounds << " rounds.";
    const std::string note = unconfirmed_note(*history, *verdict);
    if (!note.empty()) page << " Note that " << note << '.';
    page << " The charts show no trial as faster than the contest confirmed.";
  } else {
    page << "Not decided. The charts show single trials, which no contest has confirmed.";
  }
  page << "</p>\n";

  const Trial* baseline = history->find(history->defaults);
  if (baseline && baseline->status == Status::ok) {
    const double ceiling = verdict ? confirmed_speedup(*history, *verdict) : INFINITY;
    std::vector<double> speedups;
    speedups.reserve(history->trials.size());
    for (const Trial& trial : history->trials) {
      const bool ok = trial.status == Status::ok;
      speedups.push_back(ok ? std::min(median(baseline->samples) / median(trial.samples), ceiling)
                            : 0);
    }
    page << "<h3>Progress over trials</h3>" << progress_chart(speedups) << '\n';
    add_knob_effects(page, result, median(baseline->samples), ceiling);
  }
  add_failures(page, *history);
}

}  // namespace

std::string report_html(const std::vector<Result>& results) {
  std::ostringstream page;
  page << head;
  add_summary(page, results);
  for (const Result& result : results) add_task(page, result);
  return page.str() + "</html>\n";
}

}  // namespace sylvite::tune
