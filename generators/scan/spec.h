// What one scan kernel is compiled for.
#pragma once

#include "generators/shared/fields.h"
#include "generators/shared/tiling.h"

namespace sylvite::scan {

// Reduce, then scan. Unlike in a single-pass scan, no tile waits for another.
enum class Step {
  reduce,  // The sum of each tile.
  tiles    // The prefix sums in each tile, given the sum of the tiles before it.
};

struct Spec {
  Step step = Step::tiles;

  void declare(SpecFields& field) { field("step", step, {"reduce", "tiles"}); }
};

}  // namespace sylvite::scan
