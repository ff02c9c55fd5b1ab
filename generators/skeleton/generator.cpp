#include "generators/compiler/operator_generator.h"
#include "generators/skeleton/algorithm.h"
#include "schedules/common/buffers.h"
#include "schedules/skeleton/schedule.h"

namespace sylvite::skeleton {
namespace {

class Skeleton : public OperatorGenerator<Skeleton, Spec, Knobs> {
 public:
  Input<Buffer<float, 2>> samples{"samples"};
  Input<int> radius{"radius"};
  Output<Buffer<float, 2>> output{"output"};

  void define_and_schedule() {
    Stages stages = define({samples, radius}, spec());
    output = stages.mean;
    start_at_zero(samples, InnerStride::any);
    start_at_zero(stages.mean.output_buffer(), InnerStride::any);
    if (!backend().runs_in_blocks) {
      schedule_cpu(stages, knobs(), get_target());
    } else {
      schedule_gpu(stages, spec(), knobs());
    }
  }
};

}  // namespace
}  // namespace sylvite::skeleton

HALIDE_REGISTER_GENERATOR(sylvite::skeleton::Skeleton, skeleton)
