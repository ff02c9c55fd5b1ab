#include "autotune/search/strategy.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace sylvite::tune {
namespace {

using Point = Space::Point;
using PerValue = std::vector<std::vector<double>>;  // By axis, then by value.

PerValue zeros(const Space& space) {
  PerValue table;
  for (const Axis& axis : space.axes) table.emplace_back(axis.values.size());
  return table;
}

double sum_at(const PerValue& table, const std::vector<std::size_t>& digits) {
  double sum = 0;
  for (std::size_t axis = 0; axis < digits.size(); ++axis) sum += table[axis][digits[axis]];
  return sum;
}

void add_at(PerValue& table, const std::vector<std::size_t>& digits, double amount) {
  for (std::size_t axis = 0; axis < digits.size(); ++axis) table[axis][digits[axis]] += amount;
}

// A point's cost is the logarithm of its time divided by the best time. Costs are capped, so that
// failures and very slow points do not drown the rest.
std::map<Point, double> costs_of(const Times& tried) {
  double best = failed_time;
  for (const auto& [point, time] : tried) best = std::min(best, time);
  std::map<Point, double> costs;
  for (const auto& [point, time] : tried) {
    costs[point] = std::log(time < 2 * best ? time / best : 2);
  }
  return costs;
}

// What each value adds to the cost, if knobs acted independently: ridge regression by backfitting.
PerValue fit_effects(const Space& space, const std::map<Point, double>& costs) {
  std::vector<std::pair<std::vector<std::size_t>, double>> rows;
  double mean = 0;
  for (const auto& [point, cost] : costs) {
    rows.emplace_back(space.digits(point), cost);
    mean += cost / static_cast<double>(costs.size());
  }
  PerValue effects = zeros(space);
  for (std::size_t step = 0; step < 8 * effects.size(); ++step) {
    const std::size_t axis = step % effects.size();
    std::fill(effects[axis].begin(), effects[axis].end(), 0);
    std::vector<double> sums(effects[axis].size());
    std::vector<double> weights(sums.size(), 0.5);
    for (const auto& [digits, cost] : rows) {
      sums[digits[axis]] += cost - mean - sum_at(effects, digits);
      weights[digits[axis]] += 1;
    }
    for (std::size_t v = 0; v < sums.size(); ++v) effects[axis][v] = sums[v] / weights[v];
  }
  return effects;
}

// The untried neighbours of tried points, best first. A neighbour's score is the tried point's cost
// plus part of the fitted effect of the knob that changes. It is only part, because knobs interact.
std::vector<Point> promising_neighbours(const Space& space, const Times& tried) {
  const std::map<Point, double> costs = costs_of(tried);
  const PerValue effects = fit_effects(space, costs);
  std::vector<std::pair<double, Point>> ranked;
  for (const auto& [parent, cost] : costs) {
    if (tried.at(parent) == failed_time) continue;
    const double fitted = sum_at(effects, space.digits(parent));
    for (const Point point : space.neighbours(parent)) {
      if (tried.count(point) != 0) continue;
      ranked.emplace_back(cost + (0.5 * (sum_at(effects, space.digits(point)) - fitted)), point);
    }
  }
  std::sort(ranked.begin(), ranked.end());
  std::vector<Point> points;
  points.reserve(ranked.size());
  for (const auto& [estimate, point] : ranked) points.push_back(point);
  return points;
}

std::size_t sample_size(const Space& space) {
  std::size_t widest = 0;
  for (const Axis& axis : space.axes) widest = std::max(widest, axis.values.size());
  return std::max<std::size_t>(2 * widest, 8);
}

}  // namespace

std::vector<Point> propose(Strategy strategy, const Space& space, const Times& tried,
                           std::size_t count, std::uint32_t seed) {
  std::vector<Point> untried;
  std::copy_if(space.points.begin(), space.points.end(), std::back_inserter(untried),
               [&](Point point) { return tried.count(point) == 0; });
  std::seed_seq seeds{seed, static_cast<std::uint32_t>(tried.size())};
  std::shuffle(untried.begin(), untried.end(), std::mt19937(seeds));
  count = std::min(count, untried.size());
  if (strategy == Strategy::random) {
    untried.resize(count);
    return untried;
  }

  std::vector<Point> chosen;
  PerValue uses = zeros(space);
  for (const auto& [point, time] : tried) add_at(uses, space.digits(point), 1);
  const auto choose = [&](Point point) {
    const auto place = std::find(untried.begin(), untried.end(), point);
    if (place == untried.end()) return;
    untried.erase(place);
    chosen.push_back(point);
    add_at(uses, space.digits(point), 1);
  };

  if (tried.size() >= sample_size(space)) {
    for (const Point point : promising_neighbours(space, tried)) {
      if (chosen.size() == count) break;
      choose(point);
    }
  }
  // Of a few random points, the one whose values have been seen least.
  while (chosen.size() < count) {
    const auto pool = static_cast<std::ptrdiff_t>(std::min<std::size_t>(untried.size(), 64));
    choose(*std::min_element(untried.begin(), untried.begin() + pool, [&](Point a, Point b) {
      return sum_at(uses, space.digits(a)) < sum_at(uses, space.digits(b));
    }));
  }
  return chosen;
}

}  // namespace sylvite::tune
