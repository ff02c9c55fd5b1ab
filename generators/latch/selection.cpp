#include "generators/latch/selection.h"

#include "generators/latch/cells.h"
#include "generators/primitives/zero_padding.h"

namespace sylvite::latch {
namespace {

using namespace Halide;

Expr nearest_pixel(const CellCorner& corner, int axis, const Expr& extent) {
  return safe_index(cast<int>(corner.coordinate(axis) + 0.5F), extent);
}

}  // namespace

SelectionStages define_masked(const ImageParam& keys, const ImageParam& mask) {
  SelectionStages s;
  const CellCorner corner({mask.width(), mask.height()}, keys(s.item), s.item);
  const Expr allowed =
      mask(nearest_pixel(corner, 0, mask.width()), nearest_pixel(corner, 1, mask.height())) != 0;
  s.rewritten(s.item) = select(allowed, corner.key, 0);
  return s;
}

SelectionStages define_regions(const ImageParam& keys, const ImageParam& numbers,
                               const Levels<Expr>& image) {
  SelectionStages s;
  const CellCorner corner(image, keys(s.item), numbers(s.item));
  const auto band = [&](int axis, const Expr& extent) {
    return nearest_pixel(corner, axis, extent) * regions_a_side / extent;
  };
  // A cell with no corner ranks last, so in whatever region it falls, it takes no corner's turn.
  const Expr region = band(1, image.image_height) * regions_a_side + band(0, image.image_width);
  s.rewritten(s.item) = (cast<uint32_t>(region) << rank_bits) | cast<uint32_t>(s.item);
  return s;
}

SelectionStages define_turns(const ImageParam& keys, const ImageParam& regions,
                             const ImageParam& grouped) {
  SelectionStages s;
  // Two binary searches of `grouped`: for the start of the cell's region, and for the cell itself.
  const RDom halving(0, rank_bits, "halving");
  const auto advanced = [&](const Expr& place, const Expr& sought) {
    const Expr next = place + ((1 << (rank_bits - 1)) >> cast<uint32_t>(halving));
    const Expr passes = grouped(safe_index(next - 1, grouped.width())) < sought;
    return select(next <= grouped.width() && passes, next, place);
  };
  const Expr own = regions(s.item);
  s.search(s.item) = {0, 0};
  s.search(s.item) = {advanced(s.search(s.item)[0], own >> rank_bits << rank_bits),
                      advanced(s.search(s.item)[1], own)};

  constexpr int strongest = (1 << (32 - position_bits)) - 1;
  const Expr turn = s.search(s.item)[1] - s.search(s.item)[0];
  const Expr strength = cast<uint32_t>(max(strongest - turn, 1));
  const Expr position = keys(s.item) % (1 << position_bits);
  // Halide skips the search for a cell with no corner. A plain select would still read its result,
  // which OpenCL's compilers may take as proof that there is no such cell.
  s.rewritten(s.item) =
      lazy_select(keys(s.item) != 0, (strength << position_bits) | position, cast<uint32_t>(0));
  return s;
}

}  // namespace sylvite::latch
