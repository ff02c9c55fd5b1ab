#include <stdexcept>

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
    const Step step = spec().step;
    const int rank = spec().words;
    if (step != Step::clear) add_.buffer(in_.x, "input", UInt(32), rank);
    if (step == Step::reduce) add_.scalar(in_.tile_size, "tile_size");
    if (step == Step::tiles) add_.buffer(in_.bases, "bases", UInt(32), rank);
    if (step == Step::look_back) {
      add_.buffer(in_.board.ticket, "ticket", UInt(32), 1);
      add_.buffer(in_.board.status, "status", UInt(sum_status.bits), 2);
      add_.scalar(in_.board.round, "status_round", UInt(32));
    }
    if (step == Step::tiles || step == Step::look_back) add_.scalar(in_.inclusive, "inclusive");
    output_ = add_output<Func>("output", UInt(32), rank);
  }

  void define_and_schedule() {
    add_.bind();
    if (spec().step != Step::clear) constrain_list(in_.x, InnerStride::any);
    switch (spec().step) {
      case Step::reduce: return finish(define_reduce(in_, knobs()));
      case Step::tiles:
        constrain_list(in_.bases, InnerStride::one);
        return finish(define_tiles(in_, knobs()));
      case Step::look_back:
        start_at_zero(in_.board.ticket);
        return finish_on_gpu(define_single_pass(in_, knobs(), knobs().reach, machine()), backend());
      case Step::clear: return finish_on_gpu(define_clear());
    }
  }

 private:
  static void constrain_list(Halide::OutputImageParam list, InnerStride stride) {
    if (list.dimensions() == 1) return start_at_zero(list, stride);
    start_at_zero(list);
    list.dim(0).set_extent(2);
  }

  template <class Stages>
  void finish(Stages stages) {
    if (backend().runs_in_blocks) return finish_on_gpu(stages);
    set_output(stages.output);
    schedule_cpu(stages, knobs());
  }

  template <class Stages, class... Extra>
  void finish_on_gpu(Stages stages, const Extra&... extra) {
    if (!backend().runs_in_blocks) throw std::invalid_argument("this step has no CPU schedule");
    set_output(stages.output);
    schedule_gpu(stages, extra..., knobs(), passes());
  }

  void set_output(const Func& output) {
    *output_ = output;
    constrain_list(output.output_buffer(), InnerStride::any);
  }

  Signature<Scan> add_{*this};
  Inputs in_;
  Output<Func>* output_ = nullptr;
};

}  // namespace
}  // namespace sylvite::scan

HALIDE_REGISTER_GENERATOR(sylvite::scan::Scan, scan)
