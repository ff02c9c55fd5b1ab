// An ordinary Halide generator that knows nothing of sylvite: a 5x5 box blur.
#include <Halide.h>

namespace {

using Halide::Func;
using Halide::TailStrategy;
using Halide::Var;

class Blur : public Halide::Generator<Blur> {
 public:
  GeneratorParam<int> tile_x{"tile_x", 16};
  GeneratorParam<int> tile_y{"tile_y", 8};
  GeneratorParam<int> rows{"rows", 1};                 // For each GPU thread, or unrolled on a CPU.
  GeneratorParam<bool> keep_sums{"keep_sums", false};  // Share a tile's horizontal sums.

  Input<Buffer<float, 2>> input{"input"};  // Four larger than the output each way.
  Input<float> gain{"gain", 1};
  Output<Buffer<float, 2>> output{"output"};

  void generate() {
    Var x, y, xi, yi, row;
    Func sums;
    sums(x, y) =
        input(x, y) + input(x + 1, y) + input(x + 2, y) + input(x + 3, y) + input(x + 4, y);
    output(x, y) = gain / 25 *
                   (sums(x, y) + sums(x, y + 1) + sums(x, y + 2) + sums(x, y + 3) + sums(x, y + 4));

    output.tile(x, y, xi, yi, tile_x, tile_y.value() * rows.value()).split(yi, yi, row, rows);
    output.reorder(row, xi, yi, x, y).unroll(row);
    if (keep_sums) sums.compute_at(output, x);
    if (get_target().has_gpu_feature()) {
      output.gpu_blocks(x, y).gpu_threads(xi, yi);
      if (keep_sums) {
        sums.tile(x, y, xi, yi, tile_x, tile_y, TailStrategy::GuardWithIf).gpu_threads(xi, yi);
      }
    } else {
      output.parallel(y).vectorize(xi, 8);
      if (keep_sums) sums.vectorize(x, 8);
    }
  }
};

}  // namespace

HALIDE_REGISTER_GENERATOR(Blur, blur)
