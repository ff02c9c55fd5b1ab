#include <string>

#include "generators/compiler/operator_generator.h"
#include "generators/compiler/signature.h"
#include "generators/filtered_lrelu/decomposition.h"
#include "generators/primitives/real.h"
#include "schedules/filtered_lrelu/schedule.h"

namespace sylvite::filtered_lrelu {
namespace {

class FilteredLrelu : public OperatorGenerator<FilteredLrelu, Spec, Knobs> {
 public:
  void configure() {
    if (knobs().capability == 80) target.set(get_target().with_feature(Target::CUDACapability80));
    if (knobs().capability == 86) target.set(get_target().with_feature(Target::CUDACapability86));
    if (knobs().native_half != 0) target.set(get_target().with_feature(Target::CLHalf));
    const Spec shape = spec();
    const Halide::Type stored = storage_type(shape.type);
    const Halide::Type real = real_type(shape.type);
    add_.buffer(in_.input, "input", stored, 3);
    add_.scalar(in_.margin_x, "margin_x");
    add_.scalar(in_.margin_y, "margin_y");
    add_.scalar(in_.lag_x, "lag_x");
    add_.scalar(in_.lag_y, "lag_y");
    add_filter(in_.up_filter, "up", shape.up_terms, shape.up_size(), shape.up_row_size());
    add_filter(in_.down_filter, "down", shape.down_terms, shape.down_taps(), shape.down_taps());
    add_.scalar(in_.dense_gain, "dense_gain", real);
    add_.scalar(in_.slope, "slope", real);
    if (shape.signs == Signs::read) {
      add_.buffer(in_.signs, "signs", Halide::UInt(32), 3);
      add_.scalar(in_.sign_x, "sign_x");
      add_.scalar(in_.sign_y, "sign_y");
    } else {
      add_.buffer(in_.bias, "bias", stored, 1);
      add_.scalar(in_.has_bias, "has_bias");
      add_.scalar(in_.clamp, "limit", real);
      add_.scalar(in_.bend, "bend", real);
    }
    output_ = add_output<Func>("output", stored, 3);
    if (shape.signs == Signs::write) signs_ = add_output<Func>("signs", Halide::UInt(32), 3);
  }

  void define_and_schedule() {
    add_.bind();
    Stages stages = define(in_, spec(), machine());
    *output_ = stages.output;
    if (signs_) *signs_ = stages.signs;
    if (!backend().runs_in_blocks) {
      schedule_cpu(stages, in_, spec(), knobs(), get_target());
    } else {
      schedule_gpu(stages, in_, spec(), knobs(), passes());
    }
  }

 private:
  void add_filter(Filter& filter, const std::string& name, int terms, int column_size,
                  int row_size) {
    if (terms == dense) add_.buffer(filter.dense_taps, name + "_filter", Halide::Float(32), 2);
    const Halide::Type real = real_type(spec().type);
    filter.terms.resize(terms);
    for (int t = 0; t < terms; ++t) {
      const std::string term = name + std::to_string(t);
      add_.scalars(filter.terms[t].column, column_size, term + "_column", real);
      add_.scalars(filter.terms[t].row, row_size, term + "_row", real);
    }
  }

  Signature<FilteredLrelu> add_{*this};
  Inputs in_;
  Output<Func>* output_ = nullptr;
  Output<Func>* signs_ = nullptr;
};

}  // namespace
}  // namespace sylvite::filtered_lrelu

HALIDE_REGISTER_GENERATOR(sylvite::filtered_lrelu::FilteredLrelu, filtered_lrelu)
