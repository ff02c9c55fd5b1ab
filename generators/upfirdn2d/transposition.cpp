#include "generators/upfirdn2d/transposition.h"

#include "generators/primitives/zero_padding.h"

namespace sylvite::upfirdn2d {

using namespace Halide;

TranspositionStages define_transposition(const ImageParam& input, const Spec& spec) {
  TranspositionStages s;
  // A tile that overhangs the input repeats its edge, so that no load needs a branch.
  const auto element = [&](const Expr& column) {
    return cast<uint32_t>(
        input(safe_index(s.row, input.width()), safe_index(column, input.height()), s.batch));
  };
  s.words(s.column, s.row, s.batch) = spec.layout == Layout::to_pairs
                                          ? element(2 * s.column) | element(2 * s.column + 1) << 16
                                          : element(s.column);
  if (spec.layout == Layout::from_pairs) {
    const Expr pair = s.words(s.column, s.row / 2, s.batch);
    s.output(s.column, s.row, s.batch) = cast<uint16_t>(select(s.row % 2 == 0, pair, pair >> 16));
  } else {
    s.output(s.column, s.row, s.batch) = s.words(s.column, s.row, s.batch);
  }
  return s;
}

}  // namespace sylvite::upfirdn2d
