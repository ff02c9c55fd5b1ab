// What to try next. A function of the results so far, so that a resumed search just carries on.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <vector>

#include "autotune/search/space.h"

namespace sylvite::tune {

using Times = std::map<Space::Point, double>;
inline constexpr double failed_time = std::numeric_limits<double>::infinity();

enum class Strategy : std::uint8_t {
  climb,   // A sample that covers every value of every knob, then neighbours of the best.
  random,  // Given the time, exhaustive.
};

// Up to `count` untried points, the most promising first; none once all have been tried.
std::vector<Space::Point> propose(Strategy strategy, const Space& space, const Times& tried,
                                  std::size_t count, std::uint32_t seed);

}  // namespace sylvite::tune
