#include "generators/latch/detect.h"

#include <array>

#include "generators/latch/angles.h"
#include "generators/latch/cells.h"
#include "generators/latch/rules.h"
#include "generators/primitives/zero_padding.h"

namespace sylvite::latch {
namespace {

using namespace Halide;

// FAST: whether nine pixels in a row, of a ring of 16, are all brighter or all darker.
Expr is_fast_corner(CornerStages& s, const Expr& threshold) {
  const auto pixel = [&](int dx, int dy) {
    return cast<uint32_t>(s.pixels(s.x + dx, s.y + dy, s.tile));
  };
  // One multiply-add sets bit 15 if the pixel is brighter, and bit 31 if it is darker.
  const Expr both_signs(0xffff0001U);
  const Expr bias = cast<uint32_t>(0x7fff - threshold) * 0x10001 - pixel(0, 0) * both_signs;
  const auto flags = [&](int i) {
    return pixel(ring_x[i % 16], ring_x[(i + 12) % 16]) * both_signs + bias;
  };
  const auto two = [&](int i) { return flags(i) & flags(i + 1); };
  const auto four = [&](int i) { return two(i) & two(i + 2); };
  // Every arc of nine is eight pixels that start at an odd place, and one beside them.
  Expr arcs = cast<uint32_t>(0);
  for (int i = 1; i < 16; i += 2) {
    arcs = arcs | (four(i) & four(i + 4) & (flags(i - 1) | flags(i + 8)));
  }
  return (arcs & Expr(0x80008000U)) != 0;
}

Expr harris_response(CornerStages& s) {
  const auto pixel = [&](int dx, int dy) {
    return cast<int>(s.pixels(s.x + dx, s.y + dy, s.tile));
  };
  const auto [gx, gy] = sobel(pixel);
  s.products(s.x, s.y, s.tile) = {gx * gx, gx * gy, gy * gy};

  std::vector<Expr> column_sums;
  for (int i = 0; i < 3; ++i) {
    const auto product = [&](int dy) -> Expr { return s.products(s.x, s.y + dy, s.tile)[i]; };
    column_sums.push_back(cast<int16_t>(smoothed(product) >> 9));
  }
  s.column_sums(s.x, s.y, s.tile) = Tuple(column_sums);

  const auto mean = [&](int i) {
    return smoothed([&](int dx) { return cast<int>(s.column_sums(s.x + dx, s.y, s.tile)[i]); }) >>
           4;
  };
  return harris(mean(0), mean(1), mean(2));
}

}  // namespace

CornerStages define_corners(const ImageParam& atlas, const Levels<Expr>& image,
                            const Expr& threshold) {
  CornerStages s;
  const TilePlace tile(image, s.tile);
  enum Place { level, left, top, columns, rows };
  s.place(s.tile) = {
      tile.level, tile.x, tile.atlas_row,
      pick(tile.level, levels, [&](int l) { return image.width(l); }) - corner_margin - tile.x,
      pick(tile.level, levels, [&](int l) { return image.height(l); }) - corner_margin - tile.y};
  const FuncRef place = s.place(s.tile);
  s.pixels(s.x, s.y, s.tile) = atlas(
      unsafe_promise_clamped(place[left], corner_margin,
                             atlas.width() - atlas_padding - corner_margin) +
          s.x,
      unsafe_promise_clamped(place[top], corner_margin, atlas.height() - atlas_padding) + s.y);

  const Expr measure = harris_response(s);
  const Expr is_corner = is_fast_corner(s, threshold) && s.x < place[columns] && s.y < place[rows];
  s.response(s.x, s.y, s.tile) = select(is_corner, measure, -measure);

  // Of equal responses, the last in reading order wins, here and below.
  Expr ranked = 0;
  for (int i = 0; i < cell_size * cell_size; ++i) {
    const Expr response =
        s.response(s.x * cell_size + i % cell_size, s.y * cell_size + i / cell_size, s.tile);
    ranked = max(ranked, response * 16 + i);
  }
  s.best(s.x, s.y, s.tile) = ranked;

  const Expr peak = s.best(s.x, s.y, s.tile) / 16;
  const Expr peak_x = s.best(s.x, s.y, s.tile) % cell_size;
  const Expr peak_y = s.best(s.x, s.y, s.tile) / cell_size % cell_size;
  const auto beside = [&](int dx, int dy) -> Expr {
    return s.response(s.x * cell_size + peak_x + dx, s.y * cell_size + peak_y + dy, s.tile);
  };
  std::array<Expr, 2> rivals{0, 0};  // Before the peak, and after it.
  for (int dy = -suppression_radius; dy <= suppression_radius; ++dy) {
    for (int dx = -suppression_radius; dx <= suppression_radius; ++dx) {
      Expr& rival = rivals[std::pair{dy, dx} > std::pair{0, 0}];
      if (dx != 0 || dy != 0) rival = max(rival, beside(dx, dy));
    }
  }

  // A byte: the pixel in the cell, and where in it a parabola through three responses peaks.
  const auto refined = [&](const Expr& pixel, int dx, int dy) {
    const Expr before = cast<int>(abs(beside(-dx, -dy)));
    const Expr after = cast<int>(abs(beside(dx, dy)));
    return pixel * 2 * subpixels + parabola_peak(before, peak, after);
  };
  const Expr key = (cast<uint32_t>(strength_of(peak, place[level])) << position_bits) |
                   cast<uint32_t>(refined(peak_y, 0, 1) * 256 + refined(peak_x, 1, 0));
  const Expr none = cast<uint32_t>(0);
  const Expr unrivalled = lazy_select(peak >= rivals[0] && peak > rivals[1], key, none);
  s.cells(s.x, s.y, s.tile) = {lazy_select(peak > 0, unrivalled, none),
                               (s.tile * tile_rows + s.y) * tile_columns + s.x};
  return s;
}

KeypointStages define_keypoints(const ImageParam& atlas, const Levels<Expr>& image,
                                const RankedCells& cells) {
  KeypointStages s;
  const auto ranked = [&](const ImageParam& items, const Expr& rank) {
    return select(rank < cells.count, items(safe_index(rank, items.width())), 0);
  };
  const Expr key = ranked(cells.keys, s.point);
  const Expr cell = select(key != 0, ranked(cells.numbers, s.point), 0);
  const CellCorner found(image, key, cell);
  enum Corner { exists, column, row, x, y, size };
  s.corner(s.point) = {cast<int>(key != 0),
                       found.tile.x + found.pixel_in_tile(0),
                       found.tile.atlas_row + found.pixel_in_tile(1),
                       found.coordinate(0),
                       found.coordinate(1),
                       size_at(found.scale)};
  const FuncRef corner = s.corner(s.point);

  // The intensity centroid. The 32nd column has no weight, and is there to fill a vector.
  constexpr int rim = disc_rim;
  s.rows = RDom(1 - rim, keypoint_size, "rows");
  const Expr dx = s.x + 1 - rim;
  const Expr centre_x = unsafe_promise_clamped(corner[column], rim, atlas.width() - 1 - rim);
  const Expr centre_y = unsafe_promise_clamped(corner[row], rim, atlas.height() - 1 - rim);
  const Expr mass = disc_weight(dx, s.rows) * atlas(centre_x + dx, centre_y + s.rows);
  s.column_moments(s.x, s.point) = {0, 0};
  s.column_moments(s.x, s.point) += {mass * dx, mass * s.rows};
  s.columns = RDom(0, 2 * rim, "columns");
  s.moments(s.point) = {0, 0};
  s.moments(s.point) += Tuple(s.column_moments(s.columns, s.point));

  const Expr angle = integer_direction(s.moments(s.point)[0], s.moments(s.point)[1]);
  const Expr value =
      mux(s.field, {corner[x], corner[y], corner[size], cast<float>(angle) / degree});
  s.keypoints(s.field, s.point) =
      select(corner[exists] != 0, reinterpret<uint32_t>(value), Expr(0x7fc00000U));

  // The count is the first rank that has no corner. Only one rank passes this test, so no stores
  // race.
  s.boundary = RDom(0, cells.count + 1, "boundary");
  s.boundary.where(ranked(cells.keys, s.boundary) == 0 &&
                   (s.boundary == 0 || ranked(cells.keys, s.boundary - 1) != 0));
  s.count(s.x) = undef<int>();
  s.count(0) = s.boundary;
  return s;
}

}  // namespace sylvite::latch
