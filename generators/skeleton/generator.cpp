// The signature. The C header, the driver, the reference and the Python function all come from it.
#include "generators/compiler/operator_generator.h"
#include "generators/skeleton/algorithm.h"
#include "schedules/common/buffers.h"
#include "schedules/skeleton/cpu_schedule.h"
#include "schedules/skeleton/gpu_schedule.h"

namespace sylvite::skeleton {
namespace {

class Skeleton : public OperatorGenerator<Skeleton, Spec, Knobs> {
 public:
  Input<Buffer<float, 2>> image{"image"};
  Input<int> radius{"radius"};
  Output<Buffer<float, 2>> output{"output"};

  void define_algorithm() {
    // The clamp changes no radius that the driver accepts. It tells Halide how much shared memory a
    // block can need.
    stages_ = define(image, spec().takes_any_radius() ? clamp(radius, 0, max_radius)
                                                      : Halide::Expr(spec().radius));
    output = stages_.mean;
    start_at_zero(image);
    start_at_zero(stages_.mean.output_buffer());
  }
  void schedule_for_gpu() { schedule_gpu(stages_, spec(), knobs()); }
  void schedule_for_cpu() { schedule_cpu(stages_, spec(), knobs(), get_target()); }

 private:
  Stages stages_;
};

}  // namespace
}  // namespace sylvite::skeleton

HALIDE_REGISTER_GENERATOR(sylvite::skeleton::Skeleton, skeleton)
