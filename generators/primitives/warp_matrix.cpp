#include "generators/primitives/warp_matrix.h"

#include <utility>

namespace sylvite {
namespace {

using namespace Halide;

// A product reads its starting values only in the lane that it is computing.
template <class Start>
std::vector<LaneValue> operands_of(const MatrixProduct& product, const Start& start) {
  std::vector<LaneValue> operands(product.a.begin(), product.a.end());
  operands.insert(operands.end(), product.b.begin(), product.b.end());
  for (const Expr& value : start) operands.emplace_back([value](const Expr&) { return value; });
  return operands;
}

}  // namespace

WarpMatrix::Sums WarpMatrix::sum(const std::vector<MatrixProduct>& products, const Expr& lane,
                                 Sums start) const {
  for (const MatrixProduct& product : products) {
    const Instruction::Values sums =
        machine_.run_in_warp(pairs.table().matrix_product, operands_of(product, start), lane);
    std::copy(sums.begin(), sums.end(), start.begin());
  }
  return start;
}

Expr WarpMatrix::rounded_sum(const std::vector<MatrixProduct>& products, const Expr& lane) const {
  if (pairs.type() != Element::f16) return rounded(sum(products, lane));
  Instruction::Values sums{Expr(0U), Expr(0U)};
  for (const MatrixProduct& product : products) {
    sums = machine_.run_in_warp(instructions::matrix_product_in_float16, operands_of(product, sums),
                                lane);
  }
  return joined(sums[0], sums[1]);
}

Expr WarpMatrix::rounded(const Sums& sums) const {
  return joined(pairs.rounded(sums[0], sums[1]), pairs.rounded(sums[2], sums[3]));
}

Expr WarpMatrix::joined(const Expr& first, const Expr& second) {
  return cast<uint64_t>(first) | (cast<uint64_t>(second) << 32);
}

Expr WarpMatrix::part(const Expr& both, const Expr& which) {
  return cast<uint32_t>(select(which == 0, both, both >> 32));
}

// A butterfly of three rounds. In each, two lanes exchange half of their groups: nibbles with the
// next row, then bytes with the row two away, and then halves with the row four away.
LaneValue WarpMatrix::transposed_nibbles(LaneValue word) const {
  for (const int distance : {4, 8, 16}) {
    word = [*this, word, distance](const Expr& lane) {
      const Expr is_second = lane / distance % 2 == 1;
      const Expr own = word(lane);
      const Expr other = read_partner(word, distance, lane, machine_);
      const auto either = [&](uint32_t first, uint32_t second) {
        return select(is_second, Expr(second), Expr(first));
      };
      if (distance > 4) {
        const Expr order = distance == 8 ? either(0x6240, 0x3715) : either(0x5410, 0x3276);
        return machine_.run(instructions::permute_bytes, {own, other, order});
      }
      const Expr kept = either(0x0f0f0f0f, 0xf0f0f0f0);
      const Expr rotated =
          machine_.run(instructions::funnel_shift_left, {other, other, either(4, 28)});
      return (own & kept) | (rotated & ~kept);
    };
  }
  return word;
}

}  // namespace sylvite
