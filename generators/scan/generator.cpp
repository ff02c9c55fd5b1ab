#include "generators/compiler/operator_generator.h"
#include "generators/compiler/signature.h"
#include "generators/scan/decomposition.h"
#include "schedules/common/buffers.h"
#include "schedules/scan/schedule.h"

namespace sylvite::scan {
namespace {

class Scan : public OperatorGenerator<Scan, Spec, Knobs> {
 public:
  void configure() {
    add_.buffer(in_.x, "input", Halide::UInt(32), 1);
    if (spec().step == Step::reduce) {
      add_.scalar(in_.tile_size, "tile_size");
    } else {
      add_.buffer(in_.bases, "bases", Halide::UInt(32), 1);
      add_.scalar(in_.inclusive, "inclusive");
    }
    output_ = add_output<Func>("output", Halide::UInt(32), 1);
  }

  void define_and_schedule() {
    add_.bind();
    start_at_zero(in_.x, InnerStride::any);
    if (spec().step == Step::reduce) {
      finish(define_reduce(in_, knobs()));
    } else {
      start_at_zero(in_.bases);
      finish(define_tiles(in_, knobs()));
    }
  }

 private:
  template <class Stages>
  void finish(Stages stages) {
    *output_ = stages.output;
    start_at_zero(stages.output.output_buffer(), InnerStride::any);
    if (!backend().runs_in_blocks) return schedule_cpu(stages, knobs());
    schedule_gpu(stages, knobs(), passes());
  }

  Signature<Scan> add_{*this};
  Inputs in_;
  Output<Func>* output_ = nullptr;
};

}  // namespace
}  // namespace sylvite::scan

HALIDE_REGISTER_GENERATOR(sylvite::scan::Scan, scan)
