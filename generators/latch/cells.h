// Where the detector's tiles lie, and the corner that a cell's key and number stand for.
#pragma once

#include <Halide.h>

#include "generators/latch/rules.h"
#include "generators/primitives/packed.h"

namespace sylvite::latch {

struct TilePlace {
  TilePlace(const Levels<Halide::Expr>& image, const Halide::Expr& tile) {
    using namespace Halide;
    for (int l = 1; l < levels; ++l) level = select(tile >= image.first_tile(l), l, level);
    const Expr index =
        cast<uint32_t>(tile - pick(level, levels, [&](int l) { return image.first_tile(l); }));
    const Expr across =
        cast<uint32_t>(pick(level, levels, [&](int l) { return image.tiles_across(l); }));
    x = corner_margin + cast<int>(index % across) * tile_width;
    y = corner_margin + cast<int>(index / across) * tile_height;
    atlas_row = y + pick(level, levels, [&](int l) { return image.top(l); });
  }

  Halide::Expr level = 0;
  Halide::Expr x, y;  // On the level.
  Halide::Expr atlas_row;
};

// An axis is 0 for x and 1 for y.
struct CellCorner {
  CellCorner(const Levels<Halide::Expr>& image, Halide::Expr its_key, const Halide::Expr& number)
      : key(std::move(its_key)),
        cell(number),
        tile(image, number / tile_cells),
        scale(pick(tile.level, levels, scale_of)) {}

  [[nodiscard]] Halide::Expr pixel_in_tile(int axis) const {
    const auto cells_in = axis == 0 ? cell % tile_columns : cell % tile_cells / tile_columns;
    return cells_in * cell_size + byte_of(key, axis) / (2 * subpixels);
  }

  // In the image, as a float.
  [[nodiscard]] Halide::Expr coordinate(int axis) const {
    const auto pixel = (axis == 0 ? tile.x : tile.y) + pixel_in_tile(axis);
    return image_coordinate(pixel * subpixels + byte_of(key, axis) % (2 * subpixels), scale);
  }

  Halide::Expr key, cell;
  TilePlace tile;
  Halide::Expr scale;
};

}  // namespace sylvite::latch
