// A block reads a tile along the input's rows into shared memory, and writes it along the output's.
#include "generators/compiler/passes.h"
#include "schedules/upfirdn2d/schedule.h"

namespace sylvite::upfirdn2d {

using namespace Halide;

void schedule_transposition(TranspositionStages& s, const Spec& spec, const Knobs& knobs,
                            Passes& passes) {
  const int rows_per_word = spec.layout == Layout::from_pairs ? 2 : 1;
  const Var tile_column("tile_column");
  const Var tile_row("tile_row");
  const Var thread("thread");
  const Var run("run");
  // A thread keeps one place along the lines of memory, and takes a run of neighbouring lines.
  const auto among_threads = [&](Func stage, const Var& along, int length, const Var& across,
                                 int lines) {
    stage.split(across, run, across, lines * length / knobs.threads, TailStrategy::RoundUp)
        .reorder(across, along, run)
        .unroll(across)
        .fuse(along, run, thread)
        .gpu_threads(thread)
        .never_partition_all();
  };

  // Blocks that run together share the pixels' cache lines, so the grid runs along channels first.
  const bool channels_are_rows = spec.layout == Layout::to_pairs;
  const Var& first = channels_are_rows ? tile_row : tile_column;
  const Var& second = channels_are_rows ? tile_column : tile_row;
  s.output
      .tile(s.column, s.row, tile_column, tile_row, s.column, s.row, knobs.columns,
            knobs.rows * rows_per_word, TailStrategy::GuardWithIf)
      .reorder(first, second)
      .gpu_blocks(first, second, s.batch);
  among_threads(s.output, s.column, knobs.columns, s.row, knobs.rows * rows_per_word);

  // With an odd pitch, the lanes of a warp use different banks in both directions.
  s.words.compute_at(s.output, first)
      .store_in(MemoryType::GPUShared)
      .bound_extent(s.column, knobs.columns)
      .bound_extent(s.row, knobs.rows)
      .bound_storage(s.column, knobs.columns + 1);
  among_threads(s.words, s.row, knobs.rows, s.column, knobs.columns);
  passes.ask(hoist_guards(s.words, Side::consumer));
}

}  // namespace sylvite::upfirdn2d
