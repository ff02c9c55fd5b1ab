#include <string>

#include "generators/compiler/operator_generator.h"
#include "generators/compiler/signature.h"
#include "generators/concat/decomposition.h"
#include "schedules/common/buffers.h"
#include "schedules/concat/schedule.h"

namespace sylvite::concat {
namespace {

// Promises Halide that every unit is contiguous and aligned, so that it can be moved as a vector.
void constrain(Halide::OutputImageParam buffer, const Spec& spec) {
  start_at_zero(buffer);
  buffer.dim(0).set_extent(spec.words());
  for (int d = 1; d < spec.rank(); ++d) {
    const Halide::Expr stride = buffer.dim(d).stride();
    const bool along_row = d == 1 && !spec.strided();
    if (along_row) {
      buffer.dim(d).set_stride(spec.words());
    } else if (spec.words() > 1) {
      buffer.dim(d).set_stride(stride / spec.words() * spec.words());
    }
  }
  buffer.set_host_alignment(spec.unit);
}

Halide::Type word_type(const Spec& spec) { return Halide::UInt(8 * spec.word_bytes()); }

class ConcatRows : public OperatorGenerator<ConcatRows, Spec, Knobs> {
 public:
  void configure() {
    const Spec shape = spec();
    // libsylvite has checked the buffers. Checking so many again would take a sixth of a call's
    // time on the host.
    if (shape.slots > 16 && get_target().has_feature(Target::NoBoundsQuery))
      target.set(get_target().with_feature(Target::NoAsserts));
    in_.arrays.resize(shape.slots);
    in_.starts.resize(shape.slots);
    for (int i = 0; i < shape.slots; ++i) {
      add_.buffer(in_.arrays[i], "array" + std::to_string(i), word_type(shape), shape.rank());
      add_.scalar(in_.starts[i], "start" + std::to_string(i));
    }
    in_.width.declare(add_, "width");
    add_.scalar(in_.rows, "rows");
    add_.scalar(in_.grid_size, "grid_size");
    add_.scalar(in_.stride_is_rows, "stride_is_rows", Halide::Bool());
    add_.scalar(in_.rows_per_stride, "rows_per_stride");
    output_ = add_output<Func>("output", word_type(shape), shape.rank());
  }

  void define_and_schedule() {
    add_.bind();
    RowStages stages = define_rows(in_, knobs().items, knobs().reads_all != 0, machine());
    *output_ = stages.output;
    constrain(stages.output.output_buffer(), spec());
    for (const Halide::ImageParam& array : in_.arrays) constrain(array, spec());
    schedule_gpu(stages, spec(), knobs(), backend());
  }

 private:
  Signature<ConcatRows> add_{*this};
  RowInputs in_;
  Output<Func>* output_ = nullptr;
};

class ConcatCopy : public OperatorGenerator<ConcatCopy, Spec, Knobs> {
 public:
  void configure() {
    add_.buffer(array_, "array", word_type(spec()), spec().rank());
    output_ = add_output<Func>("output", word_type(spec()), spec().rank());
  }

  void define_and_schedule() {
    add_.bind();
    CopyStages stages = define_copy(array_);
    *output_ = stages.output;
    constrain(stages.output.output_buffer(), spec());
    constrain(array_, spec());
    if (!backend().runs_in_blocks) {
      schedule_cpu(stages, array_, spec(), knobs(), get_target());
    } else {
      schedule_gpu(stages, knobs());
    }
  }

 private:
  Signature<ConcatCopy> add_{*this};
  Halide::ImageParam array_;
  Output<Func>* output_ = nullptr;
};

}  // namespace
}  // namespace sylvite::concat

HALIDE_REGISTER_GENERATOR(sylvite::concat::ConcatRows, concat_rows)
HALIDE_REGISTER_GENERATOR(sylvite::concat::ConcatCopy, concat_copy)
