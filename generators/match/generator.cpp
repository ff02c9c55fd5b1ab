#include "generators/compiler/operator_generator.h"
#include "generators/compiler/signature.h"
#include "generators/match/decomposition.h"
#include "generators/match/tensor_cores.h"
#include "generators/primitives/warp_exchange.h"
#include "schedules/common/buffers.h"
#include "schedules/match/schedule.h"

namespace sylvite::match {
namespace {

void constrain_packed(Halide::OutputImageParam rows, const Spec& spec) {
  start_at_zero(rows);
  rows.dim(0).set_extent(spec.packed_words()).dim(1).set_stride(spec.packed_words());
  rows.set_host_alignment(16);
}

// What the steps share: `Inputs`, and a schedule for each kind of device.
template <class Derived, class Inputs>
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): Halide constructs the derived class.
class MatchStep : public OperatorGenerator<Derived, Spec, Knobs> {
 protected:
  template <class Stages>
  void schedule_step(Stages& stages) {
    if (!this->backend().runs_in_blocks) {
      schedule_cpu(stages, this->spec(), this->knobs(), this->get_target());
    } else {
      schedule_gpu(stages, this->spec(), this->knobs());
    }
  }

  Signature<MatchStep> add_{*this};
  Inputs in_;
  Halide::GeneratorOutput<Halide::Func>* output_ = nullptr;
};

class Pack : public MatchStep<Pack, PackInputs> {
 public:
  void configure() {
    add_.buffer(in_.descriptors, "descriptors", UInt(8), 2);
    add_.buffer(in_.valid, "valid", UInt(8), 1);
    add_.scalar(in_.has_valid, "has_valid");
    add_.scalar(in_.rows, "rows");
    output_ = add_output<Func>("packed", UInt(32), 2);
  }

  void define_and_schedule() {
    add_.bind();
    PackStages stages = define_pack(in_, spec());
    *output_ = stages.output;
    start_at_zero(in_.descriptors, InnerStride::any);
    start_at_zero(in_.valid, InnerStride::any);
    constrain_packed(stages.output.output_buffer(), spec());
    schedule_step(stages);
  }
};

class Search : public MatchStep<Search, SearchInputs> {
 public:
  void configure() {
    add_.buffer(in_.queries, "queries", UInt(32), 2);
    add_.buffer(in_.rows, "rows", UInt(32), 2);
    add_.scalar(in_.chunk_rows, "chunk_rows");

    output_ = add_output<Func>("two_nearest", {UInt(32), UInt(32)}, 2);
  }

  void define_and_schedule() {
    add_.bind();
    SearchStages stages = define_search(in_, spec(), knobs().adders, machine());
    *output_ = stages.output;
    constrain_packed(in_.queries, spec());
    constrain_packed(in_.rows, spec());
    start_at_zero(stages.output.output_buffers()[0]);
    if (backend().runs_in_blocks) {
      schedule_gpu(stages, knobs(), passes());
    } else {
      schedule_cpu(stages, spec(), knobs(), get_target());
    }
  }
};

class Merge : public MatchStep<Merge, MergeInputs> {
 public:
  void configure() {
    add_.buffer(in_.best, "best", UInt(32), 2);
    add_.buffer(in_.second, "second", UInt(32), 2);
    add_.scalar(in_.chunk_rows, "chunk_rows");
    add_.buffer(in_.query_absent, "query_absent", UInt(32), 1);
    add_.scalar(in_.ratio.numerator, "numerator");
    add_.scalar(in_.ratio.denominator, "denominator");
    add_.scalar(in_.ratio.slack, "slack");
    add_.buffer(in_.reverse, "reverse", Int(32), 1);
    add_.scalar(in_.cross_check, "cross_check");
    output_ = add_output<Func>("verdicts", {Int(32), Int(32), Int(32)}, 1);
  }

  void define_and_schedule() {
    add_.bind();
    MergeStages stages = define_merge(in_);
    *output_ = stages.output;
    for (const Halide::ImageParam& dense : {in_.best, in_.second}) start_at_zero(dense);
    for (const Halide::ImageParam& column : {in_.query_absent, in_.reverse}) {
      start_at_zero(column, InnerStride::any);
    }
    start_at_zero(stages.output.output_buffers()[0]);
    schedule_step(stages);
  }
};

class Compact : public MatchStep<Compact, CompactInputs> {
 public:
  void configure() {
    add_.buffer(in_.row, "row", Int(32), 1);
    add_.buffer(in_.distance, "distance", Int(32), 1);
    add_.buffer(in_.kept, "kept", Int(32), 1);
    add_.buffer(in_.kept_so_far, "kept_so_far", Int(32), 1);
    output_ = add_output<Func>("matches", Int(32), 2);
    count_ = add_output<Func>("count", Int(32), 0);
  }

  void define_and_schedule() {
    add_.bind();
    CompactStages stages = define_compact(in_);
    *output_ = stages.matches;
    *count_ = stages.count;
    start_at_zero(stages.matches.output_buffer(), InnerStride::any);
    stages.matches.output_buffer().dim(0).set_extent(3);
    schedule_step(stages);
  }

 private:
  Output<Func>* count_ = nullptr;
};

// What the steps on tensor cores share.
template <class Derived, class Inputs>
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): Halide constructs the derived class.
class TensorCoreStep : public MatchStep<Derived, Inputs> {
 protected:
  void require_tensor_cores() {
    if (!this->backend().runs_in_blocks) return;
    this->target.set(this->get_target().with_feature(Halide::Target::CUDACapability80));
  }

  void add_set(PackedSet& set, const std::string& name) {
    this->add_.buffer(set.words, name + "_words", Halide::UInt(32), 2);
    this->add_.buffer(set.labels, name + "_labels", Halide::UInt(32), 1);
  }

  void constrain_words(Halide::ImageParam words) const {
    start_at_zero(words);
    words.dim(0).set_extent(this->spec().words).dim(1).set_stride(this->spec().words);
    words.set_host_alignment(16);
  }

  void constrain_set(PackedSet& set) const {
    constrain_words(set.words);
    start_at_zero(set.labels);
    set.labels.set_host_alignment(16);
  }
};

class PackBoth : public TensorCoreStep<PackBoth, PackBothInputs> {
 public:
  void configure() {
    require_tensor_cores();
    for (const int i : {0, 1}) {
      const std::string number = std::to_string(i);
      PackInputs& set = in_.sets.at(i);
      add_.buffer(set.descriptors, "descriptors" + number, UInt(8), 2);
      add_.buffer(set.valid, "valid" + number, UInt(8), 1);
      add_.scalar(set.has_valid, "has_valid" + number);
      add_.scalar(set.rows, "rows" + number);
      add_.scalar(in_.padded_rows.at(i), "padded_rows" + number);
    }
    output_ = add_output<Func>("packed", UInt(32), 1);
  }

  void define_and_schedule() {
    add_.bind();
    PackBothStages stages = define_pack_both(in_, spec(), machine());
    *output_ = stages.output;
    for (const PackInputs& set : in_.sets) {
      start_at_zero(set.descriptors, InnerStride::any);
      start_at_zero(set.valid, InnerStride::any);
    }
    start_at_zero(stages.output.output_buffer());
    schedule_step(stages);
  }
};

class ProductSearch : public TensorCoreStep<ProductSearch, ProductSearchInputs> {
 public:
  void configure() {
    require_tensor_cores();
    add_.buffer(in_.queries, "queries", UInt(32), 2);
    add_set(in_.rows, "row");
    add_.scalar(in_.chunk_rows, "chunk_rows");
    output_ = add_output<Func>("two_nearest", {UInt(32), UInt(32)}, 2);
  }

  void define_and_schedule() {
    add_.bind();
    const int queries = warp_size * knobs().queries;
    ProductSearchStages stages =
        define_product_search(in_, spec(), queries, knobs().product_bits, machine());
    *output_ = stages.output;
    constrain_words(in_.queries);
    constrain_set(in_.rows);
    start_at_zero(stages.output.output_buffers()[0]);
    schedule_step(stages);
  }
};

class GroupMerge : public TensorCoreStep<GroupMerge, GroupMergeInputs> {
 public:
  void configure() {
    require_tensor_cores();
    add_.buffer(in_.best, "best", UInt(32), 2);
    add_.buffer(in_.second, "second", UInt(32), 2);
    add_set(in_.queries, "query");
    add_set(in_.rows, "row");
    add_.scalar(in_.ratio.numerator, "numerator");
    add_.scalar(in_.ratio.denominator, "denominator");
    add_.scalar(in_.ratio.slack, "slack");
    add_.buffer(in_.reverse, "reverse", Int(32), 1);
    add_.scalar(in_.cross_check, "cross_check");
    output_ = add_output<Func>("verdicts", {Int(32), Int(32), Int(32)}, 1);
  }

  void define_and_schedule() {
    add_.bind();
    GroupMergeStages stages = define_group_merge(in_, spec(), machine());
    *output_ = stages.output;
    for (const Halide::ImageParam& dense : {in_.best, in_.second, in_.reverse})
      start_at_zero(dense);
    constrain_set(in_.queries);
    constrain_set(in_.rows);
    start_at_zero(stages.output.output_buffers()[0]);
    schedule_step(stages);
  }
};

}  // namespace
}  // namespace sylvite::match

HALIDE_REGISTER_GENERATOR(sylvite::match::Pack, match_pack)
HALIDE_REGISTER_GENERATOR(sylvite::match::Search, match_search)
HALIDE_REGISTER_GENERATOR(sylvite::match::Merge, match_merge)
HALIDE_REGISTER_GENERATOR(sylvite::match::Compact, match_compact)
HALIDE_REGISTER_GENERATOR(sylvite::match::PackBoth, match_pack_both)
HALIDE_REGISTER_GENERATOR(sylvite::match::ProductSearch, match_product_search)
HALIDE_REGISTER_GENERATOR(sylvite::match::GroupMerge, match_group_merge)
