// One kernel, in which a block makes a tile of the output in three phases:
//   fill   Threads own strips of columns, and bring the input into shared memory.
//   rows   Each thread owns one upsampled row. It upsamples, activates and downsamples it along
//          x in registers, fully unrolled, and leaves the narrow row where the input was.
//   drain  Threads own strips of columns again, and downsample along y into the output.
#include "schedules/filtered_lrelu/schedule.h"

namespace sylvite::filtered_lrelu {
namespace {

using namespace Halide;

constexpr int lanes = 4;  // Floats in the widest access to shared memory.

class GpuSchedule : Stages {
 public:
  GpuSchedule(const Stages& stages, const Spec& spec, const Knobs& knobs)
      : Stages(stages),
        spec_(spec),
        tile_(knobs.tile(spec)),
        share_tall_(knobs.share_tall != 0),
        shared_input_(share_tall_ ? Func() : padded.in()) {}

  void apply() {
    drain();
    downsample_rows();
    if (spec_.signs == Signs::write) write_signs();
    if (spec_.signs == Signs::read) in_registers(sign_words, row_).unroll(x);
    spec_.up_terms == dense ? upsample_rows_dense() : upsample_rows();
    fill();
  }

 private:
  void drain() {
    output.split(x, tile_x_, x, tile_.width, TailStrategy::GuardWithIf)
        .split(y, tile_y_, y, tile_.height, TailStrategy::GuardWithIf)
        .split(y, strip_, y, tile_.drain.length, TailStrategy::ShiftInwards)
        .reorder(y, x, strip_, tile_x_, tile_y_, plane)
        .fuse(x, strip_, thread_)
        .unroll(y)
        .gpu_threads(thread_)
        .split(tile_x_, grid_x_, tile_x_, 1)
        .gpu_blocks(grid_x_, tile_y_, plane)
        .never_partition_all();
    in_registers(downsampled, LoopLevel(output, thread_))
        .bound_extent(x, 1)
        .bound_extent(y, tile_.drain.length)
        .unroll(y);
    if (spec_.down_terms == dense) {
      downsampled.update().reorder(y, down_column).unroll(y);
      share_taps(down_taps.reorder_storage(y, x));
    }
  }

  void downsample_rows() {
    const Var group("group");
    row_.set(LoopLevel(narrow, y));
    in_shared(narrow.in())
        .bound_extent(x, tile_.narrow_width)
        .bound_extent(y, tile_.sample_rows)
        .bound(term, 0, spec_.narrow_terms())
        .bound_storage(x, row_stride(tile_.narrow_width))
        .split(x, group, x, lanes, TailStrategy::RoundUp)
        .reorder(x, term, group, y)
        .vectorize(x)
        .unroll(term)
        .unroll(group)
        .gpu_threads(y);
    // Each row stays in registers until every thread has read the input, and then overwrites the
    // input in shared memory.
    in_registers(narrow, {output, tile_x_})
        .bound_extent(x, tile_.narrow_width)
        .bound_extent(y, tile_.sample_rows)
        .bound(term, 0, spec_.narrow_terms())
        .reorder(term, x, y)
        .unroll(term)
        .unroll(x)
        .gpu_threads(y)
        .never_partition_all();
    in_registers(activated, row_).unroll(x);
  }

  // The thread that activates a row packs its signs too, so the row is upsampled only once.
  void write_signs() {
    signs
        .tile(x, y, tile_x_, tile_y_, x, y, tile_.words, tile_.height * spec_.down,
              TailStrategy::GuardWithIf)
        .reorder(x, y, tile_x_, tile_y_, plane)
        .unroll(x)
        .gpu_threads(y)
        .split(tile_x_, grid_x_, tile_x_, 1)
        .gpu_blocks(grid_x_, tile_y_, plane)
        .never_partition_all()
        .compute_with(output, tile_x_);
    in_shared(sign_words.in())
        .reorder_storage(y, x, term, plane)
        .bound_extent(x, tile_.words)
        .bound_extent(y, tile_.sample_rows)
        .bound(term, 0, 1)
        .reorder(x, term, y)
        .unroll(x)
        .unroll(term)
        .gpu_threads(y)
        .compute_with(narrow, y);
    // Pack each word of signs as its samples are activated. Otherwise the whole row would be in
    // registers twice, before and after the activation.
    const Var word("word");
    activated.bound_extent(x, tile_.sample_columns)
        .bound_extent(y, 1)
        .split(x, word, x, samples_per_word, TailStrategy::GuardWithIf)
        .unroll(word);
    in_registers(sign_words, row_)
        .bound_extent(x, tile_.words)
        .bound_extent(y, 1)
        .bound(term, 0, 1)
        .split(x, word, x, 1)
        .reorder(term, x, word, y)
        .unroll(word)
        .compute_with(activated, word);
  }

  void upsample_rows() {
    if (spec_.signs == Signs::write) {
      in_registers(upsampled, row_)
          .bound_extent(x, tile_.sample_columns)
          .bound_extent(y, 1)
          .unroll(x);
    }
    if (share_tall_) {
      load_row(tall.in(), row_).unroll(term);
    } else {
      in_registers(tall, row_)
          .bound_extent(x, tile_.input_columns)
          .bound_extent(y, 1)
          .reorder(term, x)
          .unroll(term)
          .unroll(x);
      load_row(shared_input_.in(tall), row_).bound_extent(y, spec_.up_size() / spec_.up).unroll(y);
    }
  }

  void upsample_rows_dense() {
    in_registers(upsampled, row_)
        .bound_extent(x, tile_.sample_columns)
        .bound_extent(y, 1)
        .unroll(x);
    upsampled.update().reorder(x, up_row).unroll(x);
    load_row(shared_input_.in(upsampled), LoopLevel(upsampled, up_row));
    share_taps(up_taps.bound_storage(x, row_stride(spec_.up_row_size())));
  }

  void fill() {
    Func filled = share_tall_ ? tall : shared_input_;
    in_shared(filled)
        .bound_extent(x, tile_.input_columns)
        .bound_storage(x, row_stride(tile_.input_columns))
        .bound_extent(y, tile_.fill.rows())
        .split(y, strip_, y, tile_.fill.length, TailStrategy::RoundUp)
        .reorder(y, x, strip_)
        .fuse(x, strip_, thread_)
        .unroll(y)
        .gpu_threads(thread_);
    if (share_tall_) {
      tall.align_bounds(y, spec_.up)
          .bound(term, 0, spec_.up_terms)
          .reorder(term, y, thread_)
          .unroll(term);
    }
    const int rows = tile_.fill.length;
    in_registers(padded, {filled, thread_})
        .bound_extent(x, 1)
        .bound_extent(y, share_tall_ ? (rows + spec_.up_size()) / spec_.up - 1 : rows)
        .unroll(y);
  }

  Func load_row(Func copy, const LoopLevel& level) {
    const Var group("group");
    return in_registers(copy, level)
        .bound_extent(x, tile_.input_columns)
        .bound_storage(x, (tile_.input_columns + lanes - 1) / lanes * lanes)
        .split(x, group, x, lanes, TailStrategy::GuardWithIf)
        .vectorize(x)
        .unroll(group);
  }

  // Hoist these small buffers. Otherwise Halide gives them the shared memory that the input frees,
  // and the narrow rows cannot reuse it.
  void share_taps(Func taps) {
    in_shared(taps)
        .hoist_storage(output, grid_x_)
        .fuse(x, y, thread_)
        .split(thread_, strip_, thread_, tile_.sample_rows, TailStrategy::GuardWithIf)
        .reorder(strip_, thread_)
        .gpu_threads(thread_);
  }

  Func in_shared(Func stage) const {
    return stage.compute_at(output, tile_x_).store_in(MemoryType::GPUShared).never_partition_all();
  }
  static Func in_registers(Func stage, const LoopLevel& level) {
    return stage.compute_at(level).store_in(MemoryType::Register);
  }

  const Spec& spec_;
  Tile tile_;
  bool share_tall_;
  Func shared_input_;     // Undefined if `tall` is in shared memory instead.
  Var grid_x_{"grid_x"};  // Over blocks. `tile_x_` runs once inside it, as a level to hoist out of.
  Var tile_x_{"tile_x"}, tile_y_{"tile_y"}, strip_{"strip"}, thread_{"thread"};

  LoopLevel row_;  // Inside the thread that owns a row.
};

}  // namespace

void schedule_gpu(Stages& stages, Inputs& inputs, const Spec& spec, const Knobs& knobs,
                  Passes& passes) {
  constrain_buffers(stages, inputs, spec, InnerStride::any);
  GpuSchedule(stages, spec, knobs).apply();

  // Whether Halide skips any stage depends on the tile.
  passes.offer(compute_every_stage());
  passes.ask(keep_thread_registers());
  if (spec.signs == Signs::write) passes.ask(drop_idle_barriers());
  passes.ask(hoist_guards(stages.padded, Side::producer));
  passes.ask(hoist_guards(stages.downsampled, Side::consumer));
  // Gradients have the longest rows, which would otherwise spill out of registers.
  if (spec.signs == Signs::read && spec.up_terms != dense) {
    passes.ask(compute_on_demand(stages.narrow));
  }
}

}  // namespace sylvite::filtered_lrelu
