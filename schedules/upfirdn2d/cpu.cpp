// Bands of rows shared among the cores, in tiles that are vectorised along x.
#include "schedules/upfirdn2d/schedule.h"

namespace sylvite::upfirdn2d {

using namespace Halide;

void schedule_cpu(Stages& s, const Spec& spec, const Knobs& knobs, const Target& target) {
  constexpr int tile_width = 128;
  const int lanes = target.natural_vector_size<float>();
  const Var tile_x("tile_x");
  const Var band("band");
  const Var phase("phase");
  const auto in_tile = [&](Func stage) {
    return stage.compute_at(s.output, tile_x).store_in(MemoryType::Stack).never_partition_all();
  };

  s.output.tile(s.x, s.y, tile_x, band, s.x, s.y, tile_width, knobs.rows, TailStrategy::GuardWithIf)
      .fuse(band, s.plane, band)
      .never_partition_all();
  // An interrupt waits for the running tasks, and a band of a large filter takes seconds.
  if (spec.generic()) s.output.fuse(tile_x, band, tile_x);
  s.output.parallel(spec.generic() ? tile_x : band);
  in_tile(s.stored).vectorize(s.x, lanes);

  if (spec.generic()) {
    s.filtered.compute_at(s.stored, s.x).vectorize(s.x).update().vectorize(s.x);
    return;
  }
  in_tile(s.filtered)
      .align_bounds(s.x, spec.up)
      .split(s.x, s.x, phase, spec.up, TailStrategy::RoundUp)
      .unroll(phase)
      .vectorize(s.x, lanes, TailStrategy::RoundUp);
  in_tile(s.padded).vectorize(s.x, lanes);
}

}  // namespace sylvite::upfirdn2d
