// How many workers sort one tile by a digit, stably.
#pragma once

#include <Halide.h>

#include <vector>

#include "generators/sort/items.h"

namespace sylvite::sort {

// Workers' counters are scanned in teams of this many.
inline constexpr int team_size = 8;

// A stable sort of a tile by half a digit, a nibble. Each worker holds a stretch of the tile. An
// item's place is the number of items with a lesser nibble, plus those with the same one that
// earlier workers hold, plus those that its own worker met before it.
struct Split {
  Halide::Func held;     // (item, worker, tile)
  Halide::Func nibbles;  // (item, worker, tile)
  Halide::Func tally;    // (items met, worker, tile): NibbleCounts, and the latest notes.
  Halide::Func notes;    // (word, worker, tile): the items' ranks, and their nibbles, 8 to a word.
  Halide::Func counts;   // (team, member, pair, tile)
  Halide::Func in_team;  // A running sum of `counts` for each pair of each team.
  WorkerPrefix prefix;   // Over pairs, and within a pair over teams.
  Halide::Func starts;   // (team, member, pair, half, tile): where a worker's first one goes.
  Halide::Func places;   // (item, worker, tile)
  Halide::RDom move;     // (item, worker)
  Halide::Func sorted;   // (x, tile)
};

struct RankedTile {
  // (item, worker, tile); neighbours go to neighbouring workers.
  Halide::Func fetched{"fetched"};
  Halide::Func loaded{"loaded"};  // (x, tile)
  std::vector<Split> splits;      // By the low nibble, then by the high one.
  Halide::Func sorted;            // (x, tile)
};

// It needs no atomics. `remaining` is as in ScatterStages.
RankedTile rank_tile(const Items& items, const Halide::Func& remaining, const Digit& digit,
                     const Ranking& ranking, const Halide::Target& target);

}  // namespace sylvite::sort
