// The formula is
//
//   v[n] = 2 Σ fu[n + 5 - 2i] x[i]      with the ends of x repeated
//   y[t] = Σ fd[k] snake(v[2t + k - 5]) with the ends of snake(v) repeated
//
// Only every other tap of fu meets an input, so v is two filters of six taps: one for its even
// samples and one for its odd ones. A tile of a row then goes from x to y with nothing stored
// between.
//
// The backward pass has the same form. The gradient of snake(v) is dy upsampled by fd, and the
// gradient of x is that of v downsampled by 2 fu.
//
// Repeating the ends changes only the first three results and the last three. So a tile is first
// computed as if the row had no ends, which takes no test for each sample. If it has one of those
// six results, the 12 samples at each end are then computed on their own, and the six from them.
#pragma once

#include <Halide.h>

#include "generators/filtered_snake/curve.h"
#include "generators/filtered_snake/spec.h"
#include "generators/shared/tiling.h"

namespace sylvite::filtered_snake {

struct Inputs {
  Halide::ImageParam x, dy;  // time, channel, batch
  Parameters parameters;
  Halide::ImageParam fu, fd;
  // Where the output starts in x. The driver cuts a row that is too long into overlapping pieces.
  Halide::Expr first;
};

// Each Func between the inputs and the outputs is of (i, tile, channel, batch), where i counts from
// the start of the tile.
struct Stages {
  Halide::Var i{"i"}, tile{"tile"}, channel{"channel"}, batch{"batch"};
  Halide::Func window{"window"};          // x, and dy too in the backward pass.
  Halide::Func curve{"curve"};            // Of the channel alone.
  Halide::Func even{"even"}, odd{"odd"};  // The samples 2i and 2i + 1, activated.
  Halide::Func edge{"edge"};              // The same for the 12 samples at each end of the row.
  Halide::RDom edge_sample;
  Halide::Func results{"results"};  // Its update corrects the six at the row's ends.
  Halide::RDom end;
  Halide::Func output{"output"};  // y or dx, of (time, channel, batch).

  // For the backward pass. A worker adds up the terms of the parameters' gradients at its
  // positions, and `sums` adds up the workers' in a few groups.
  Halide::Func worker_sums{"worker_sums"};
  Halide::RDom item;
  Halide::Func sums{"sums"};
};

Stages define_tiles(const Inputs& in, const Spec& spec, Tiling tiling, const Machine& machine);

// The last step of the backward pass. The order of its additions is fixed, so its result is too.
struct ParameterStages {
  Halide::Var worker{"worker"}, half{"half"}, channel{"channel"};
  Halide::Func worker_sums{"worker_sums"};
  Halide::Func gradients{"gradients"};  // Of alpha and of beta, stored as those are.
};

// `sums` is of (which of the two, slot, channel). With `tied`, alpha stands for beta too, and gets
// both gradients.
ParameterStages define_parameter_gradients(const Parameters& parameters,
                                           const Halide::ImageParam& sums,
                                           const Halide::Expr& slots, const Halide::Expr& tied,
                                           const Spec& spec, int workers, const Machine& machine);

}  // namespace sylvite::filtered_snake
