#include "autotune/search/replay.h"

#include <algorithm>

namespace sylvite::tune {
namespace {

double fastest(const Times& times) {
  double best = failed_time;
  for (const auto& [point, time] : times) best = std::min(best, time);
  return best;
}

}  // namespace

double replay_success(const History& history, SearchOptions options, int seeds) {
  Space space = Space::product(history.axes);
  const Times measured = times_of(history, space);
  space.points.clear();
  for (const auto& [point, time] : measured) space.points.push_back(point);
  options.trials = std::min(options.trials, measured.size());

  int successes = 0;
  for (int seed = 1; seed <= seeds; ++seed) {
    Times tried;
    if (const auto start = space.find(history.defaults)) tried[*start] = measured.at(*start);
    while (tried.size() < options.trials) {
      const std::size_t count = std::min(options.batch, options.trials - tried.size());
      for (const Space::Point point : propose(options.strategy, space, tried, count, seed)) {
        tried[point] = measured.at(point);
      }
    }
    successes += fastest(tried) <= 1.03 * fastest(measured) ? 1 : 0;
  }
  return static_cast<double>(successes) / seeds;
}

}  // namespace sylvite::tune
