// Bands of rows shared among the cores, and vectorised along x.
#include "schedules/skeleton/schedule.h"

namespace sylvite::skeleton {

using namespace Halide;

void schedule_cpu(Stages& s, const Knobs& knobs, const Target& target) {
  s.mean.vectorize(s.x, target.natural_vector_size<float>(), TailStrategy::GuardWithIf)
      .parallel(s.y, knobs.rows, TailStrategy::GuardWithIf);
}

}  // namespace sylvite::skeleton
