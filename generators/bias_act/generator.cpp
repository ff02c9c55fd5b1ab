#include <string>

#include "generators/bias_act/decomposition.h"
#include "generators/compiler/operator_generator.h"
#include "generators/compiler/signature.h"
#include "generators/primitives/real.h"
#include "schedules/bias_act/schedule.h"

namespace sylvite::bias_act {
namespace {

class BiasAct : public OperatorGenerator<BiasAct, Spec, Knobs> {
 public:
  void configure() {
    const Spec shape = spec();
    const Halide::Type stored = shape.paired() ? Halide::UInt(32) : storage_type(shape.type);
    const Halide::Type real = real_type(shape.type);
    add_.buffer(in_.input, "input", stored, shape.rank());
    in_.factors.resize(shape.order);
    for (int i = 0; i < shape.order; ++i) {
      add_.buffer(in_.factors[i], "factor" + std::to_string(i), stored, shape.rank());
    }
    add_.buffer(in_.bias, "bias", storage_type(shape.type), shape.rank());
    add_.scalar(in_.has_bias, "has_bias");
    add_.scalar(in_.curve, "curve");
    add_.scalar(in_.alpha, "alpha", real);
    add_.scalar(in_.gain, "gain", real);
    add_.scalar(in_.clamp, "limit", real);
    if (shape.layout == Layout::flat) {
      in_.run.declare(add_, "run");
      in_.channels.declare(add_, "channels");
    }
    output_ = add_output<Func>("output", stored, shape.rank());
  }

  void define_and_schedule() {
    add_.bind();
    Stages stages = define(in_, spec(), machine());
    *output_ = stages.output;
    constrain(stages.output.output_buffer());
    constrain(in_.input);
    for (const Halide::ImageParam& factor : in_.factors) constrain(factor);
    start_at_zero(in_.bias, InnerStride::any);
    if (!backend().runs_in_blocks) {
      schedule_cpu(stages, in_, spec(), knobs(), get_target());
    } else {
      schedule_gpu(stages, in_, spec(), knobs());
    }
  }

 private:
  void constrain(Halide::OutputImageParam tensor) const {
    const bool flat = spec().layout == Layout::flat;
    start_at_zero(tensor, flat ? InnerStride::one : InnerStride::any);
    if (!flat) return;
    tensor.dim(0).set_extent(tensor.dim(0).extent() / spec().words() * spec().words());
    tensor.set_host_alignment(vector_bytes);
  }

  Signature<BiasAct> add_{*this};
  Inputs in_;
  Output<Func>* output_ = nullptr;
};

}  // namespace
}  // namespace sylvite::bias_act

HALIDE_REGISTER_GENERATOR(sylvite::bias_act::BiasAct, bias_act)
