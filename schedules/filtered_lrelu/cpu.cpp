// Tiles that stay in cache, shared among the cores, with every stage vectorised along x.
#include "schedules/filtered_lrelu/schedule.h"

namespace sylvite::filtered_lrelu {

using namespace Halide;

void constrain_buffers(Stages& s, Inputs& inputs, const Spec& spec, InnerStride images) {
  start_at_zero(inputs.input, images);
  start_at_zero(s.output.output_buffer(), images);
  if (spec.up_terms == dense) start_at_zero(inputs.up_filter.dense_taps);
  if (spec.down_terms == dense) start_at_zero(inputs.down_filter.dense_taps);
  if (spec.signs == Signs::read) {
    start_at_zero(inputs.signs);
  } else {
    start_at_zero(inputs.bias, InnerStride::any);
  }
  if (spec.signs == Signs::write) {
    start_at_zero(s.signs.output_buffer());
    s.signs.output_buffer().dim(2).set_extent(s.output.output_buffer().dim(2).extent());
  }
}

void schedule_cpu(Stages& s, Inputs& inputs, const Spec& spec, const Knobs& knobs,
                  const Target& target) {
  constrain_buffers(s, inputs, spec, InnerStride::any);
  const int lanes = target.natural_vector_size<float>();
  const Var x = s.x;
  const Var y = s.y;
  const Var tile_x("tile_x");
  const Var tile_y("tile_y");
  const Var phase("phase");
  const auto guard = TailStrategy::GuardWithIf;
  const auto in_tile = [&](Func stage) {
    return stage.compute_at(s.output, tile_x).store_in(MemoryType::Stack).never_partition_all();
  };

  // The output is a plain copy of `stored`, so only that copy has to handle a partial tile.
  s.output.tile(x, y, tile_x, tile_y, x, y, knobs.tile_width, knobs.tile_height, guard)
      .parallel(tile_y)
      .parallel(s.plane)
      .never_partition_all();
  in_tile(s.stored).vectorize(x, lanes);
  if (spec.down_terms == dense) {
    s.down_taps.compute_root();
    in_tile(s.downsampled).vectorize(x, 2 * lanes);
    s.downsampled.update().vectorize(x, 2 * lanes).reorder(s.down_column, x);
  }

  in_tile(s.narrow)
      .bound(s.term, 0, spec.narrow_terms())
      .reorder(s.term, x, y)
      .unroll(s.term)
      .vectorize(x, lanes);
  s.activated.compute_at(s.narrow, y).store_in(MemoryType::Stack).vectorize(x, samples_per_word);
  if (spec.signs == Signs::read) {
    s.activated.align_bounds(x, samples_per_word);
    in_tile(s.sign_words);
  }
  if (spec.signs == Signs::write) {
    s.signs
        .tile(x, y, tile_x, tile_y, x, y, knobs.tile_width * spec.down / samples_per_word,
              knobs.tile_height * spec.down, guard)
        .reorder(y, x, tile_x, tile_y, s.plane)
        .parallel(tile_y)
        .parallel(s.plane)
        .never_partition_all()
        .compute_with(s.output, tile_x);
  }

  in_tile(s.upsampled).align_bounds(x, spec.up * lanes);
  for (int i = 0; i <= s.upsampled.num_update_definitions(); ++i) {
    Stage stage = i == 0 ? Stage(s.upsampled) : s.upsampled.update();
    stage.split(x, x, phase, spec.up, TailStrategy::RoundUp)
        .unroll(phase)
        .vectorize(x, lanes, TailStrategy::RoundUp);
  }
  if (spec.up_terms == dense) {
    s.upsampled.update().reorder(phase, x, s.up_row);
    s.up_taps.compute_root();
  } else {
    in_tile(s.tall)
        .bound(s.term, 0, spec.up_terms)
        .reorder(s.term, x, y)
        .unroll(s.term)
        .vectorize(x, lanes);
  }
  in_tile(s.padded).vectorize(x, lanes);
}

}  // namespace sylvite::filtered_lrelu
