// scan: prefix sums of 32-bit integers, wrapping.
#pragma once

#include <Halide.h>

#include "generators/primitives/block_scan.h"
#include "generators/scan/spec.h"

namespace sylvite::scan {

struct Inputs {
  Halide::ImageParam x;
  Halide::Expr tile_size;    // Step::reduce only. Step::tiles has its own compiled in.
  Halide::ImageParam bases;  // Step::tiles only, like the rest. Read only if there are several.
  Halide::Expr inclusive;
};

struct ReduceStages {
  Halide::Var worker{"worker"}, tile{"tile"};
  Halide::RDom term;                        // (item, round)
  Halide::Func terms{"terms"};              // (item, round, worker, tile)
  Halide::Func worker_sums{"worker_sums"};  // (worker, tile)
  Halide::Func group_sums{"group_sums"};    // (worker, tile), for the first workers
  Halide::Func output{"tile_sums"};
};

struct TileStages {
  Halide::Func fetched{"fetched"};  // (item, worker, tile); neighbours go to neighbouring workers.
  Halide::Func loaded{"loaded"};    // (x, tile)
  Halide::Func running;             // Over each worker's own stretch of the tile.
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
