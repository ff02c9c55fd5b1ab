#include <string>
#include <vector>

#include "generators/compiler/operator_generator.h"
#include "generators/compiler/signature.h"
#include "generators/sort/decomposition.h"
#include "schedules/common/buffers.h"
#include "schedules/sort/schedule.h"

namespace sylvite::sort {
namespace {

class Sort : public OperatorGenerator<Sort, Spec, Knobs> {
 public:
  void configure() {
    int outputs = 1;
    int rank = 1;
    switch (spec().step) {
      case Step::count:
        add_items(2);
        add_digit();
        rank = 2;
        break;
      case Step::scan:
        add_table(in_.counts, "counts");
        rank = 3;
        break;
      case Step::scatter:
        outputs = spec().words;
        add_items(outputs);
        add_digit();
        add_table(in_.tile_counts, "tile_counts");
        for (int level = 0; level < max_levels; ++level) {
          add_table(in_.shifts[level], "shifts" + std::to_string(level));
        }
        add_table(in_.counts, "counts");
        add_.scalar(in_.levels, "levels");
        break;
      case Step::histogram: add_table(in_.counts, "counts"); break;
      case Step::indices:
        add_items(1);
        add_.scalar(in_.numbered, "numbered");
        rank = 2;
        break;
    }
    output_ = add_output<Func>("output", std::vector(outputs, Halide::UInt(32)), rank);
  }

  void define_and_schedule() {
    add_.bind();
    for (const Halide::ImageParam& word : in_.items.words) start_at_zero(word, InnerStride::any);
    for (const Halide::ImageParam* table : tables_) start_at_zero(*table);
    switch (spec().step) {
      case Step::count: {
        const bool private_bytes = !spec().atomics && backend().runs_in_blocks;
        return finish(count_digits(in_, knobs(), spec().atomics ? 1 : knobs().workers,
                                   Halide::UInt(private_bytes ? 8 : 32)));
      }
      case Step::scan: return finish(scan_counts(in_));
      case Step::scatter: return finish(scatter_items(in_, knobs(), machine()));
      case Step::histogram: return finish(add_up_counts(in_));
      case Step::indices: return finish(write_indices(in_));
    }
  }

 private:
  void add_items(int count) {
    in_.items.words.resize(count);
    for (int i = 0; i < count; ++i) {
      add_.buffer(in_.items.words[i], "word" + std::to_string(i), Halide::UInt(32), 1);
    }
    add_.buffer(in_.items.count, "count", Halide::Int(32), 1);
    tables_.push_back(&in_.items.count);
    add_.scalar(in_.items.has_count, "has_count");
    add_.scalar(in_.items.least_count, "least_count");
  }

  void add_digit() {
    add_.scalar(in_.items.padding, "padding", Halide::UInt(32));
    add_.scalar(in_.digit.kind, "kind");
    add_.scalar(in_.digit.shift, "first_bit", Halide::UInt(32));
    add_.scalar(in_.digit.mask, "digit_mask", Halide::UInt(32));
    add_.scalar(in_.digit.flip, "digit_flip", Halide::UInt(32));
    add_.scalar(in_.tile_size, "tile_size");
  }

  void add_table(Halide::ImageParam& table, const std::string& name) {
    add_.buffer(table, name, Halide::UInt(32), 2);
    tables_.push_back(&table);
  }

  template <class Stages>
  void finish(Stages stages) {
    *output_ = stages.output;
    const bool is_table = spec().step == Step::count || spec().step == Step::scan;
    start_at_zero(stages.output.output_buffers()[0]);
    for (Halide::OutputImageParam buffer : stages.output.output_buffers()) {
      if (!is_table) buffer.dim(0).set_stride(Halide::Expr());
    }
    if (!backend().runs_in_blocks) return schedule_cpu(stages, in_);
    schedule_gpu(stages, in_, spec(), knobs(), passes());
  }

  Signature<Sort> add_{*this};
  Inputs in_;
  std::vector<const Halide::ImageParam*> tables_;
  Output<Func>* output_ = nullptr;
};

}  // namespace
}  // namespace sylvite::sort

HALIDE_REGISTER_GENERATOR(sylvite::sort::Sort, sort)
