// One signature serves the public function, whose reference it is unscheduled, and the kernel.
#include "generators/compiler/operator_generator.h"
#include "generators/primitives/real.h"
#include "schedules/common/buffers.h"
#include "schedules/filter_each/schedule.h"

namespace sylvite::filter_each {
namespace {

using Halide::Expr;

class FilterEach : public OperatorGenerator<FilterEach, Spec, Knobs> {
 public:
  Input<Buffer<void, 4>> x{"x"};
  Input<Buffer<float, 3>> f{"f"};
  Input<int> edges{"edges"};
  Input<bool> flip_filter{"flip_filter"};
  Input<float> gain{"gain"};
  Output<Buffer<void, 4>> y{"y"};

  void configure() {
    x.set_type(storage_type(spec().type));
    y.set_type(storage_type(spec().type));
  }

  void define_algorithm() {
    stages_ = define(
        {x, f, edges, flip_filter, gain},
        [&](const Expr& stored) { return to_real(stored, spec().type, machine()); },
        [&](const Expr& real) { return to_stored(real, spec().type, machine()); });
    y = stages_.filtered;
    start_at_zero(Halide::ImageParam(x), InnerStride::any);
    start_at_zero(Halide::ImageParam(f), InnerStride::any);
    start_at_zero(stages_.filtered.output_buffer(), InnerStride::any);
  }
  void schedule_for_gpu() { schedule_gpu(stages_, knobs()); }
  void schedule_for_cpu() { schedule_cpu(stages_, knobs(), get_target()); }

 private:
  Stages stages_;
};

}  // namespace
}  // namespace sylvite::filter_each

HALIDE_REGISTER_GENERATOR(sylvite::filter_each::FilterEach, filter_each)
HALIDE_REGISTER_GENERATOR(sylvite::filter_each::FilterEach, filter_each_tiles)
