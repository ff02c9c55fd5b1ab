// What one kernel of the matcher is compiled for.
#pragma once

#include "generators/shared/fields.h"

namespace sylvite::match {

enum class Step {
  pack,    // Descriptors into aligned words.
  search,  // Each query's two nearest rows in each chunk of the other set.
  merge,   // Its nearest row of all, and whether that passes the tests.
  compact  // The list of those that do.
};

// A candidate is one uint32: its distance, then its row within the chunk. The least one wins.
inline constexpr int row_bits = 21;
// Added to the distance to an invalid row, to put it behind every real one.
inline constexpr int absent = 1024;
// A chunk is a multiple of this many rows.
inline constexpr int chunk_step = 64;

struct Spec {
  Step step = Step::pack;
  int words = 0;  // A descriptor's length, padded with zeros; 0 for a step that reads none.
  bool tensor_cores = false;

  void declare(SpecFields& field) {
    field("step", step, {"pack", "search", "merge", "compact"});
    field("words", words);
    field("tensor_cores", tensor_cores);
  }

  // A packed row is the descriptor's terms (see hamming.h), then 0 or `absent`.
  [[nodiscard]] int terms() const { return packed_words() - 1; }
  [[nodiscard]] int packed_words() const { return 3 * words / 2; }
};

}  // namespace sylvite::match
