// The detector's two kernels. Between them, the driver sorts the cells by their keys.
// decomposition.h derives them.
#pragma once

#include <Halide.h>

#include "generators/latch/rules.h"

namespace sylvite::latch {

// A response depends on the pixels within this distance.
inline constexpr int response_radius = 3;

// x and y count from the tile's first pixel, or in `cells` from its first cell.
struct CornerStages {
  Halide::Var x{"x"}, y{"y"}, tile{"tile"};
  Halide::Func place{"place"};  // Of the tile.
  Halide::Func pixels{"pixels"};
  Halide::Func products{"products"};        // Of the gradient's components: xx, xy and yy.
  Halide::Func column_sums{"column_sums"};  // Those, smoothed vertically.
  Halide::Func response{"response"};        // Harris's, negated where FAST finds no corner.
  Halide::Func best{"best"};                // The cell's greatest response, above its y and x.
  Halide::Func cells{"cells"};              // The key, and the cell's number.
};

CornerStages define_corners(const Halide::ImageParam& atlas, const Levels<Halide::Expr>& image,
                            const Halide::Expr& threshold);

// The cells, strongest first. The buffers have at least one element, even if `count` is 0.
struct RankedCells {
  Halide::ImageParam keys, numbers;
  Halide::Expr count;
};

struct KeypointStages {
  Halide::Var x{"x"}, field{"field"}, point{"point"};
  Halide::Func corner{"corner"};  // Where the point is.
  Halide::Func column_moments{"column_moments"}, moments{"moments"};
  Halide::RDom rows, columns;
  Halide::Func keypoints{"keypoint_bits"};  // Floats as uint32, so that fast math keeps the NaNs.
  Halide::Func count{"found"};
  Halide::RDom boundary;
};

KeypointStages define_keypoints(const Halide::ImageParam& atlas, const Levels<Halide::Expr>& image,
                                const RankedCells& cells);

}  // namespace sylvite::latch
