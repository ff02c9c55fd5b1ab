// Matrix products across the 32 lanes of a warp, on tensor cores or in a portable form.
//
// A fragment is an 8x8 matrix of 16-bit floats, with one register in each lane. Lane 4g + t holds
// row g, columns 2t and 2t + 1:
//
//   column    0 1   2 3   4 5   6 7
//   row 0      0     1     2     3      the lane that holds the pair
//   row 1      4     5     6     7
//
// A product is A times the transpose of B, where A is 16x16 and B is 8x16. It therefore always sums
// along the rows of both. Its 16x8 result is two fragments in the same layout, so it can be an
// operand of the next product with no exchange between lanes.
//
// A Func that holds fragments has the lane as an argument. On a GPU that argument must be the
// block's thread, and all 32 lanes must compute it together. Elsewhere any schedule will do.
#pragma once

#include <Halide.h>

#include <array>
#include <vector>

#include "generators/primitives/half_pairs.h"
#include "generators/primitives/warp_exchange.h"

namespace sylvite {

using Fragment = LaneValue;

struct MatrixProduct {
  std::array<Fragment, 4> a;  // Upper left, lower left, upper right, lower right.
  std::array<Fragment, 2> b;  // Left, right.
};

class WarpMatrix {
 public:
  using Expr = Halide::Expr;
  // A lane's part of a result in float32: two values of its upper fragment, then two of the lower.
  using Sums = std::array<Expr, 4>;

  WarpMatrix(Element type, const Machine& machine) : pairs(type, machine), machine_(machine) {}

  // `start` plus the products.
  [[nodiscard]] Sums sum(const std::vector<MatrixProduct>& products, const Expr& lane,
                         Sums start = {0.0F, 0.0F, 0.0F, 0.0F}) const;
  // The sum of the products as a result's two fragments. In float16 each product is rounded as it
  // is added, which takes half the registers and no conversion.
  [[nodiscard]] Expr rounded_sum(const std::vector<MatrixProduct>& products,
                                 const Expr& lane) const;
  [[nodiscard]] Expr rounded(const Sums& sums) const;

  // Two registers travel as one uint64, so that one Func's value can hold a whole result.
  [[nodiscard]] static Expr joined(const Expr& first, const Expr& second);
  [[nodiscard]] static Expr part(const Expr& both, const Expr& which);

  // Takes each word as eight groups of four bits. Group i of row g changes places with group g of
  // row i, among the eight lanes of one column.
  [[nodiscard]] LaneValue transposed_nibbles(LaneValue word) const;

  [[nodiscard]] const Machine& machine() const { return machine_; }

  HalfPairs pairs;

 private:
  Machine machine_;
};

}  // namespace sylvite
