// What one kernel of the sort or the histogram is compiled for.
#pragma once

#include "generators/shared/fields.h"
#include "generators/shared/tiling.h"

namespace sylvite::sort {

inline constexpr int digit_bits = 8;
inline constexpr int digit_values = 1 << digit_bits;

// Counts are scanned over chunks of this many tiles, then over chunks of chunks.
inline constexpr int chunk_bits = 5;
inline constexpr int chunk_rows = 1 << chunk_bits;
inline constexpr int max_levels = 3;

// A worker that counts digits loads this many keys before it uses any.
inline constexpr int keys_in_flight = 15;

// Without atomics, each of this many workers has its own 8-bit counters, which limits a tile's
// size.
inline constexpr int private_workers = 64;
inline constexpr int max_counted_tile = private_workers * 255;

enum class Step {
  count,      // How many keys of each tile have each digit.
  scan,       // From the counts, how far each tile's keys of each digit move.
  scatter,    // Ranks each tile's items by digit, and moves them.
  histogram,  // The counts of all tiles, added up.
  indices     // The values of an argsort.
};

inline void declare_step(SpecFields& field, Step& step) {
  field("step", step, {"count", "scan", "scatter", "histogram", "indices"});
}

// How a key's bits are ordered; for a 64-bit key, also where the digit lies.
enum class KeyKind {
  integer,
  float32,
  float64_low,
  float64_high,
  straddling  // An integer whose digit has bits in both words. Its shift counts from bit 16.
};

// How a scatter ranks a tile.
struct Ranking : Tiling {
  int wide = 0;  // Whether it may use 64-bit integers.
};

struct Spec {
  Step step = Step::count;
  int words = 1;         // Scatter: the 32-bit words of a key and its value.
  bool atomics = false;  // Count: whether the workers share one set of counters.

  void declare(SpecFields& field) {
    declare_step(field, step);
    field("words", words);
    field("atomics", atomics);
  }
};

}  // namespace sylvite::sort
