// The cores share out bands of rows. Each copies its band with the edges repeated, so that the sums
// are vectors along x with no clamp in them.
#pragma once

#include "generators/skeleton/algorithm.h"
#include "schedules/common/tails.h"
#include "schedules/skeleton/knobs.h"

namespace sylvite::skeleton {

inline void schedule_cpu(Stages& s, const Spec& spec, const Knobs& knobs,
                         const Halide::Target& target) {
  const int lanes = target.natural_vector_size<float>();
  const Halide::Var band("band");
  s.mean.split(s.y, band, s.y, knobs.rows, guard).parallel(band).vectorize(s.x, lanes, guard);
  s.total.compute_at(s.mean, s.x).vectorize(s.x, lanes, round_up);
  s.total.update().vectorize(s.x, lanes, round_up);
  s.padded.compute_at(s.mean, band);
  if (!spec.takes_any_radius()) s.total.update().unroll(s.window.x).unroll(s.window.y);
}

}  // namespace sylvite::skeleton
