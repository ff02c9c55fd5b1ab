// Scan as reduce-then-scan. The formula in algorithm.h is serial:
//
//   y[i] = x[0] + … + x[i - 1]
//
// Addition is associative, even when it wraps. So cut x into tiles, and each tile into one run of
// `items` elements for each worker. Then
//
//   y[i] = the sum of earlier tiles + that of earlier runs in the tile + that of earlier elements
//          in the run
//
// `define_reduce` gives each tile's sum. The driver scans those sums, by these same kernels, into
// `bases`, which are the first term. `define_tiles` gets the second from a block scan over the
// workers, and the third from each worker's running sum.
#pragma once

#include <Halide.h>

#include "generators/primitives/block_scan.h"
#include "generators/scan/spec.h"

namespace sylvite::scan {

struct Inputs {
  Halide::ImageParam x;
  Halide::Expr tile_size;    // Step::reduce only. Step::tiles has its own compiled in.
  Halide::ImageParam bases;  // Step::tiles only. Not read if there is just one tile.
  Halide::Expr inclusive;    // Step::tiles only.
};

struct ReduceStages {
  Halide::Var worker{"worker"}, tile{"tile"};
  Halide::RDom term;                        // (item, round)
  Halide::Func terms{"terms"};              // (item, round, worker, tile)
  Halide::Func worker_sums{"worker_sums"};  // (worker, tile)
  Halide::Func group_sums{"group_sums"};    // (group, tile): every 16th worker's sum, added
  Halide::Func output{"tile_sums"};
};

struct TileStages {
  Halide::Func fetched{"fetched"};  // (item, worker, tile), striped; see placement.h.
  Halide::Func loaded{"loaded"};    // (x, tile)
  Halide::Func running;             // Over each worker's own run of the tile.
  BlockScan prefix;
  Halide::Func sums{"sums"};  // (x, tile)
  Halide::RDom store;         // (item, worker, tile)
  Halide::Func output{"scanned"};
};

// The sums come last tile first. A GPU then ends on the tiles that the next step starts with, and
// finds them in its cache.
ReduceStages define_reduce(const Inputs& inputs, const Tiling& tiling);
TileStages define_tiles(const Inputs& inputs, const Tiling& tiling);

}  // namespace sylvite::scan
