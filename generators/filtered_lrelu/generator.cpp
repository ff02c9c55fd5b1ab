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
    if (knobs().native_half != 0) {
      const bool is_vulkan = backend().id == SYLVITE_VULKAN;
      target.set(get_target().with_feature(is_vulkan ? Target::VulkanFloat16 : Target::CLHalf));
    }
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

class FilteredLreluTensorCores : public OperatorGenerator<FilteredLreluTensorCores, Spec, Knobs> {
 public:
  void configure() {
    using Halide::UInt;
    // The portable form's float32 arithmetic must keep infinities and the order of its sums.
    const int capability = knobs().capability;
    const auto on_gpu = capability == 86 ? Target::CUDACapability86 : Target::CUDACapability80;
    target.set(get_target().with_feature(capability == 0 ? Target::StrictFloat : on_gpu));
    const Spec shape = spec();
    add_.buffer(in_.elements, "input_elements", UInt(16), 3);
    add_.buffer(in_.words, "input_words", UInt(32), 3);
    add_.scalar(in_.paired, "paired");
    add_.scalar(in_.paired_output, "paired_output");
    add_.scalar(in_.first_word, "first_word");
    add_.scalar(in_.first_row, "first_row");
    add_.scalar(in_.delay_x, "delay_x");
    add_.scalar(in_.delay_y, "delay_y");
    add_.scalar(in_.strips, "strips");
    add_.scalar(in_.runs, "runs");
    add_.scalar(in_.steps, "steps");
    add_taps(in_.up_rows, "up_row", shape.splits_sums() ? 2 : shape.up_terms, shape.up_size());
    add_taps(in_.up_columns, "up_column", shape.splits_sums() ? 3 : shape.up_terms,
             shape.up_size());
    add_taps(in_.down_rows, "down_row", shape.down_terms, shape.down_size());
    add_taps(in_.down_columns, "down_column", shape.down_terms, shape.down_size());
    if (shape.activates_in_float32()) {
      add_.scalar(in_.ratio, "ratio", Halide::Float(32));
    } else {
      add_.scalar(in_.ratio, "ratio_pair", UInt(32));
    }
    if (shape.signs == Signs::read) {
      add_.buffer(in_.signs, "signs", UInt(32), 3);
      add_.scalar(in_.sign_x, "sign_x");
      add_.scalar(in_.sign_y, "sign_y");
    } else {
      add_.buffer(in_.bias, "bias", UInt(16), 1);
      add_.scalar(in_.has_bias, "has_bias");
      add_.scalar(in_.limit, "limit", UInt(32));
      add_.scalar(in_.input_scale, "input_scale", UInt(32));
    }
    outputs_ = {add_output<Func>("output_words", UInt(32), 3),
                add_output<Func>("output_elements", UInt(16), 3)};
    if (shape.signs == Signs::write) outputs_.push_back(add_output<Func>("signs", UInt(32), 3));
  }

  void define_and_schedule() {
    add_.bind();
    const TensorCoreOptions options{knobs().blocks, knobs().lanes_across, knobs().loads_ahead != 0};
    TensorCoreStages stages = define_on_tensor_cores(in_, spec(), options, machine());
    start_at_zero(in_.elements, InnerStride::any);
    start_at_zero(in_.words);
    spec().signs == Signs::read ? start_at_zero(in_.signs)
                                : start_at_zero(in_.bias, InnerStride::any);
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      const Func& output = stages.outputs[i].func;
      *outputs_[i] = output;
      start_at_zero(output.output_buffer(),
                    output.type().bits() == 16 ? InnerStride::any : InnerStride::one);
    }
    if (backend().runs_in_blocks) {
      schedule_on_tensor_cores(stages, spec(), knobs(), passes());
    } else {
      schedule_portably(stages);
    }
  }

 private:
  void add_taps(std::vector<TensorCoreInputs::TapPairs>& terms, const std::string& name, int count,
                int taps) {
    terms.resize(count);
    for (int t = 0; t < count; ++t) {
      add_.scalars(terms[t], taps / 2, name + std::to_string(t), Halide::UInt(32));
    }
  }

  Signature<FilteredLreluTensorCores> add_{*this};
  TensorCoreInputs in_;
  std::vector<Output<Func>*> outputs_;
};

}  // namespace
}  // namespace sylvite::filtered_lrelu

HALIDE_REGISTER_GENERATOR(sylvite::filtered_lrelu::FilteredLrelu, filtered_lrelu)
HALIDE_REGISTER_GENERATOR(sylvite::filtered_lrelu::FilteredLreluTensorCores,
                          filtered_lrelu_tensor_cores)
