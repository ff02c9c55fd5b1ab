// The signatures of LATCH's kernels.
#include "generators/compiler/operator_generator.h"
#include "generators/latch/decomposition.h"
#include "schedules/common/buffers.h"
#include "schedules/latch/schedule.h"

namespace sylvite::latch {
namespace {

using namespace Halide;

template <class Derived>
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): Halide constructs the derived class.
class LatchGenerator : public OperatorGenerator<Derived, Spec, Knobs> {
 protected:
  template <class Stages, class... Extra>
  void schedule_stages(Stages& stages, const Extra&... extra) const {
    if (!this->backend().runs_in_blocks) {
      schedule_cpu(stages, extra..., this->knobs(), this->get_target());
    } else {
      schedule_gpu(stages, extra..., this->knobs());
    }
  }
};

class Resample : public OperatorGenerator<Resample, Spec, Knobs> {
 public:
  Input<Buffer<uint8_t, 2>> source{"source"};
  Input<int> first{"first"};
  Output<Buffer<uint8_t, 3>> planes{"planes"};

  void define_and_schedule() {
    ResampleStages stages = define_resample(source, first, spec());
    planes = stages.resampled;
    start_at_zero(ImageParam(source), InnerStride::any);
    start_at_zero(stages.resampled.output_buffer());
    if (!backend().runs_in_blocks) {
      schedule_cpu(stages, source, first, knobs(), get_target());
    } else {
      schedule_gpu(stages, knobs());
    }
  }
};

class Corners : public LatchGenerator<Corners> {
 public:
  Input<Buffer<uint8_t, 2>> atlas{"atlas"};
  Input<int> width{"width"}, height{"height"}, threshold{"threshold"};
  Output<Func> cells{"cells", {UInt(32), Int(32)}, 3};

  void define_and_schedule() {
    CornerStages stages = define_corners(atlas, {width, height}, threshold);
    cells = stages.cells;
    start_at_zero(ImageParam(atlas));
    start_at_zero(stages.cells.output_buffers()[0]);
    stages.cells.output_buffers()[0].dim(0).set_extent(tile_columns).dim(1).set_extent(tile_rows);
    schedule_stages(stages);
  }
};

class Keypoints : public LatchGenerator<Keypoints> {
 public:
  Input<Buffer<uint8_t, 2>> atlas{"atlas"};
  Input<int> width{"width"}, height{"height"};
  Input<Buffer<uint32_t, 1>> keys{"keys"};
  Input<Buffer<int32_t, 1>> numbers{"numbers"};
  Input<int> ranks{"ranks"};
  Output<Buffer<uint32_t, 2>> keypoints{"keypoints"};
  Output<Buffer<int32_t, 1>> count{"count"};

  void define_and_schedule() {
    KeypointStages stages = define_keypoints(atlas, {width, height}, {keys, numbers, ranks});
    keypoints = stages.keypoints;
    count = stages.count;
    for (const ImageParam& input : std::vector<ImageParam>{atlas, keys, numbers}) {
      start_at_zero(input);
    }
    start_at_zero(stages.keypoints.output_buffer(), InnerStride::any);
    keypoints.dim(0).set_extent(4);
    count.dim(0).set_bounds(0, 1);
    schedule_stages(stages);
  }
};

template <class Derived>
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): Halide constructs the derived class.
class Selection : public LatchGenerator<Derived> {
 protected:
  Func scheduled(SelectionStages stages, const std::vector<ImageParam>& lists) const {
    for (const ImageParam& list : lists) start_at_zero(list);
    start_at_zero(stages.rewritten.output_buffer());
    this->schedule_stages(stages);
    return stages.rewritten;
  }
};

class Mask : public Selection<Mask> {
 public:
  Input<Buffer<uint32_t, 1>> keys{"keys"};
  Input<Buffer<uint8_t, 2>> mask{"mask"};
  Output<Buffer<uint32_t, 1>> rewritten{"rewritten"};

  void define_and_schedule() {
    start_at_zero(ImageParam(mask), InnerStride::any);
    rewritten = scheduled(define_masked(keys, mask), {keys});
  }
};

class Regions : public Selection<Regions> {
 public:
  Input<Buffer<uint32_t, 1>> keys{"keys"};
  Input<Buffer<int32_t, 1>> numbers{"numbers"};
  Input<int> width{"width"}, height{"height"};
  Output<Buffer<uint32_t, 1>> rewritten{"rewritten"};

  void define_and_schedule() {
    rewritten = scheduled(define_regions(keys, numbers, {width, height}), {keys, numbers});
  }
};

class Turns : public Selection<Turns> {
 public:
  Input<Buffer<uint32_t, 1>> keys{"keys"}, regions{"regions"}, grouped{"grouped"};
  Output<Buffer<uint32_t, 1>> rewritten{"rewritten"};

  void define_and_schedule() {
    rewritten = scheduled(define_turns(keys, regions, grouped), {keys, regions, grouped});
  }
};

class Describe : public LatchGenerator<Describe> {
 public:
  Input<Buffer<void, 2>> pixels{"pixels"};
  Input<int> width{"width"}, height{"height"};
  Input<Buffer<uint32_t, 2>> keypoints{"keypoints"};
  Input<Buffer<uint32_t, 3>> table{"table"};
  Input<uint32_t> zero_at_run_time{"zero_at_run_time"};  // See DescribeInputs.
  Output<Buffer<uint8_t, 2>> descriptors{"descriptors"};
  Output<Buffer<uint8_t, 1>> valid{"valid"};

  void configure() { pixels.set_type(spec().pixel == Pixel::u8 ? UInt(8) : Float(32)); }

  void define_and_schedule() {
    DescribeStages stages =
        define_describe({pixels, {width, height}, keypoints, table, zero_at_run_time}, spec(),
                        knobs().word_pixels, machine());
    descriptors = stages.descriptors;
    valid = stages.valid;
    start_at_zero(ImageParam(pixels),
                  spec().mode == Mode::upright ? InnerStride::any : InnerStride::one);
    start_at_zero(ImageParam(keypoints), InnerStride::any);
    start_at_zero(ImageParam(table));
    table.dim(0).set_extent(max_bytes).dim(1).set_stride(max_bytes);
    table.dim(2).set_stride(2 * max_bytes);
    start_at_zero(stages.descriptors.output_buffer(), InnerStride::any);
    start_at_zero(stages.valid.output_buffer(), InnerStride::any);
    schedule_stages(stages, spec());
  }
};

}  // namespace
}  // namespace sylvite::latch

HALIDE_REGISTER_GENERATOR(sylvite::latch::Resample, latch_resample)
HALIDE_REGISTER_GENERATOR(sylvite::latch::Corners, latch_corners)
HALIDE_REGISTER_GENERATOR(sylvite::latch::Keypoints, latch_keypoints)
HALIDE_REGISTER_GENERATOR(sylvite::latch::Mask, latch_mask)
HALIDE_REGISTER_GENERATOR(sylvite::latch::Regions, latch_regions)
HALIDE_REGISTER_GENERATOR(sylvite::latch::Turns, latch_turns)
HALIDE_REGISTER_GENERATOR(sylvite::latch::Describe, latch_describe)
