#include "generators/primitives/banded_product.h"

#include <stdexcept>

#include "generators/primitives/placement.h"
#include "generators/primitives/zero_padding.h"

namespace sylvite {

using namespace Halide;

// A GPU cannot index its scalar arguments at run time. So each lane picks out the tap of its own
// number, and the entries of the matrix are then read from those lanes. The last lane has a zero.
Band::Band(const std::string& name, const std::vector<Expr>& tap_pairs, Size size,
           const TapIndex& index, const WarpMatrix& warp)
    : size_(size), fragments_(name + "_band") {
  if (2 * tap_pairs.size() >= warp_size) throw std::invalid_argument(name + " has over 30 taps");
  const LaneValue own_tap = [&](const Expr& lane) {
    Expr pair = Expr(0U);
    for (int i = 0; i < static_cast<int>(tap_pairs.size()); ++i) {
      pair = select(lane / 2 == i, tap_pairs[i], pair);
    }
    return (pair >> cast<uint32_t>(16 * (lane % 2))) & 0xffff;
  };

  const Var k("k"), lane("lane");
  const int blocks_across = size.inputs / 8;
  const auto entry = [&](int second) {
    const LaneValue source = [&](const Expr& at) {
      const Expr output = 8 * (k / blocks_across) + at / 4;
      const Expr input = 8 * (k % blocks_across) + 2 * (at % 4) + second;
      return safe_index(index(output, input), warp_size);
    };
    return read_lane(own_tap, source, lane, warp.machine());
  };
  fragments_(k, lane) = entry(0) | (entry(1) << 16);
}

Fragment Band::at(const Expr& output_block, int input_block) const {
  const Expr index = output_block * (size_.inputs / 8) + input_block;
  return
      [fragments = fragments_, index](const Expr& lane) -> Expr { return fragments(index, lane); };
}

MatrixProduct Band::transposing(const std::array<Fragment, 2>& data, const Expr& output_tile,
                                int input_tile) const {
  const Expr upper = 2 * output_tile;
  const int left = 2 * input_tile;
  return {{at(upper, left), at(upper + 1, left), at(upper, left + 1), at(upper + 1, left + 1)},
          data};
}

MatrixProduct Band::keeping_axes(const std::array<Fragment, 4>& data, const Expr& output_block,
                                 int input_tile) const {
  return {data, {at(output_block, 2 * input_tile), at(output_block, 2 * input_tile + 1)}};
}

void Band::schedule_in_warp(const LoopLevel& block) {
  kept_by_threads(fragments_, block)
      .bound(fragments_.args()[0], 0, size_.outputs / 8 * (size_.inputs / 8))
      .bound(fragments_.args()[1], 0, warp_size);
}

void Band::schedule_whole() { fragments_.compute_root(); }

}  // namespace sylvite
