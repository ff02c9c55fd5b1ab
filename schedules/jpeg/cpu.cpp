// Parallel over runs of MCU rows. Conversions are vectorised along a row, and the DCT across 16
// blocks, so that it needs no transposes. Loops stay rolled where that costs little, because the
// build compiles every element type and sampling for two instruction sets.
#include "schedules/common/tails.h"
#include "schedules/jpeg/schedule.h"

namespace sylvite::jpeg {
namespace {

using namespace Halide;

constexpr int group_blocks = 2 * cpu_strip_group;

Expr is_interleaved(const OutputImageParam& pixels) {
  return pixels.dim(0).stride() == 3 && pixels.dim(1).stride() == 1;
}

}  // namespace

void schedule_on_cpu(EncodeStages& s, const ImageParam& images, const Spec& spec,
                     const Knobs& knobs) {
  PixelReader& in = s.reader;
  const Var half("half"), group("group"), batch("batch"), task("task"), lane("lane");
  s.planes.bound(s.v, 0, 8)
      .bound(s.band, 0, spec.bands())
      .split(s.word, s.block, half, 2, round_up)
      .split(s.block, group, s.block, group_blocks, round_up)
      .split(group, batch, group, knobs.batch_strips / cpu_strip_group, guard)
      .split(s.mcu_row, task, s.mcu_row, knobs.task_rows, guard)
      .reorder(half, s.block, s.v, group, s.band, batch, s.mcu_row, task, in.n)
      .fuse(task, in.n, task)
      .parallel(task)
      .vectorize(s.block)
      .unroll(half)
      .never_partition_all();
  in.picture.bounds.compute_at(s.planes, task);
  s.steps.compute_at(s.planes, task).bound(s.is_chroma, 0, 2).vectorize(s.v);

  s.last_pass.compute_at(s.planes, s.v).vectorize(s.block);
  const auto across_blocks = [&](Func& result, Func& pass, const Var& own, const Var& unrolled) {
    result.compute_at(s.planes, group)
        .reorder_storage(s.block, s.u, s.v, s.band, s.mcu_row, in.n)
        .reorder(s.block, unrolled, own)
        .vectorize(s.block)
        .unroll(unrolled);
    pass.compute_at(result, own).vectorize(s.block);
  };
  across_blocks(s.after_rows, s.row_pass, s.v, s.u);
  across_blocks(s.after_columns, s.column_pass, s.u, s.v);
  s.quantised.compute_at(s.after_columns, s.u).vectorize(s.block);

  s.sample_words.compute_at(s.planes, batch)
      .bound(s.part, 0, spec.bands())
      .bound_storage(s.word, strip_words * knobs.batch_strips)
      .split(s.word, in.strip, lane, strip_words, round_up)
      .reorder(lane, s.part, in.strip, in.line)
      .vectorize(lane)
      .unroll(s.part)
      .never_partition_all();
  const LoopLevel strip(s.sample_words, in.strip);
  s.samples.compute_at(strip)
      .bound(in.i, 0, strip_width)
      .vectorize(in.i, 8)
      .unroll(in.i)
      .unroll(s.part);
  if (spec.halves_width()) s.stacked.compute_at(strip).vectorize(in.i).unroll(s.component);
  s.ycbcr.compute_at(strip).vectorize(in.i).unroll(s.component).unroll(in.row);

  in.span.compute_at(s.sample_words, in.line);
  in.pixels.compute_at(s.sample_words, in.line)
      .bound_storage(in.strip, knobs.batch_strips)
      .store_in(MemoryType::Stack);
  if (spec.channels() == 3) in.pixels.specialize(is_interleaved(images)).vectorize(in.i);
  in.pixels.specialize(images.dim(0).stride() == 1).vectorize(in.i);
  in.pixels.never_partition_all();
}

void schedule_on_cpu(DecodeStages& s, const Spec& spec, const Knobs& knobs) {
  PixelWriter& out = s.writer;
  const Var task("task"), lane("lane"), parity("parity");
  constexpr int vector = 32;

  out.output.bound(out.plane, 0, spec.channels())
      .split(out.y, task, out.y, 8 * spec.rows_per_line() * knobs.task_rows, guard)
      .reorder(out.plane, out.x, out.y, task, out.n)
      .fuse(task, out.n, task)
      .parallel(task)
      .unroll(out.plane);
  s.picture.bounds.compute_at(out.output, task);

  const LoopLevel row(out.output, out.y);
  const OutputImageParam pixels = out.output.output_buffer();
  const auto vectorise_when = [&](const Expr& strides) {
    out.output.specialize(strides)
        .split(out.x, out.x, lane, strip_width, guard)
        .reorder(lane, out.plane, out.x)
        .vectorize(lane);
  };
  if (spec.channels() == 3) vectorise_when(is_interleaved(pixels));
  vectorise_when(pixels.dim(0).stride() == 1);

  // A row's bytes are computed before they are stored, so that only the stores are compiled once
  // for each layout.
  out.bytes.compute_at(row)
      .store_in(MemoryType::Stack)
      .split(out.x, out.x, lane, vector, round_up)
      .reorder(lane, out.plane, out.x)
      .vectorize(lane)
      .unroll(out.plane);
  const LoopLevel run(out.bytes, out.x);

  s.colours.compute_at(run).vectorize(s.x).unroll(s.c);
  s.luma.compute_at(run).vectorize(s.x);
  s.luma_words.compute_at(run).vectorize(s.x, strip_words).unroll(s.x);
  if (spec.channels() == 1) return;

  const int strip_samples = spec.halves_width() ? strip_width / 2 : strip_width;
  s.chroma.compute_at(out.output, task)
      .align_bounds(s.x, vector / 2)
      .vectorize(s.x, vector / 2, round_up);
  s.chroma_words.compute_at(s.chroma, s.x).vectorize(s.x, strip_samples / 4).unroll(s.x);
  if (!spec.halves_width()) return;

  s.has_column.compute_at(out.output, task).vectorize(s.x, vector / 2, round_up);
  s.blended.compute_at(row)
      .store_in(MemoryType::Stack)
      .align_bounds(s.x, vector / 2)
      .vectorize(s.x, vector / 2, round_up);
  s.upsampled.compute_at(run)
      .split(s.x, s.x, parity, 2, round_up)
      .vectorize(s.x)
      .unroll(parity)
      .unroll(s.c);
}

}  // namespace sylvite::jpeg
