#include "generators/latch/algorithm.h"

#include <limits>

#include "generators/latch/angles.h"
#include "generators/latch/rules.h"

namespace sylvite::latch::formula {
namespace {

using namespace Halide;

Levels<Expr> levels_of(const ImageParam& image) { return {image.width(), image.height()}; }

// (x, y, which): the source after each of `resamplings`. Past its edges it is mirrored.
Func resampled(const Func& source, const Expr& width, const Expr& height) {
  const Var x("x"), y("y"), which("which");
  const auto mirror = [](const Expr& i, const Expr& extent) {
    return clamp(select(i < 0, -i, i < extent, i, 2 * extent - 2 - i), 0, extent - 1);
  };
  const RDom k(0, 4, 0, 4);
  const ResamplingTaps across(x, which);
  const ResamplingTaps down(y, which);
  const Expr pixel = source(mirror(across.place(k.x), width), mirror(down.place(k.y), height));
  Func result("resampled");
  result(x, y, which) =
      (sum(mux(k.x, across.weights) * mux(k.y, down.weights) * cast<int>(pixel)) + 32768) >> 16;
  return result;
}

// (x, y, level). Each octave is resampled from the last level of the one before.
Func pyramid_of(const ImageParam& image) {
  const Var x("x"), y("y"), level("level");
  Func source = image;
  Expr pixel;
  for (int octave = 0; octave < octaves; ++octave) {
    const Func planes = resampled(source, image.width() >> octave, image.height() >> octave);
    const Expr which = level - levels_per_octave * octave;
    const Expr here = planes(x, y, clamp(which, 0, levels_per_octave));
    pixel = octave == 0 ? here : select(which > 0, here, pixel);
    source = lambda(x, y, planes(x, y, levels_per_octave));
  }
  return lambda(x, y, level, pixel);
}

// FAST: whether 9 pixels in a row, of a ring of 16, are all brighter or all darker than the centre.
Func fast_corners(const Func& pyramid, const Expr& threshold) {
  const Var x("x"), y("y"), level("level"), i("i");
  const std::vector<Expr> ring(ring_x.begin(), ring_x.end());
  Func contrast("contrast");
  contrast(i, x, y, level) =
      pyramid(x + mux(i % 16, ring), y + mux((i + 12) % 16, ring), level) - pyramid(x, y, level);

  const RDom along(0, 9);
  const Expr step = contrast(i + along, x, y, level);
  Func arc("arc");
  arc(i, x, y, level) = max(minimum(step), minimum(-step));

  const RDom start(0, 16);
  return lambda(x, y, level, maximum(arc(start, x, y, level)) > threshold);
}

// Harris's response: products of Sobel's gradients, smoothed down the columns and then along rows.
Func harris_responses(const Func& pyramid) {
  const Var x("x"), y("y"), level("level"), i("i");
  const auto [gx, gy] =
      sobel([&](int dx, int dy) -> Expr { return pyramid(x + dx, y + dy, level); });
  Func products("products");
  Func columns("columns");
  Func means("means");
  products(i, x, y, level) = mux(i, {gx * gx, gx * gy, gy * gy});
  columns(i, x, y, level) =
      smoothed([&](int dy) -> Expr { return products(i, x, y + dy, level); }) >> 9;
  means(i, x, y, level) =
      smoothed([&](int dx) -> Expr { return columns(i, x + dx, y, level); }) >> 4;
  return lambda(x, y, level,
                harris(means(0, x, y, level), means(1, x, y, level), means(2, x, y, level)));
}

// The angle from a pixel towards the intensity centroid of the disc round it, in degrees.
Expr orientation(const Func& pyramid, const Expr& x, const Expr& y, const Expr& level) {
  const RDom d(1 - disc_rim, keypoint_size, 1 - disc_rim, keypoint_size);
  const Expr mass = disc_weight(d.x, d.y) * pyramid(x + d.x, y + d.y, level);
  return cast<float>(integer_direction(sum(mass * d.x), sum(mass * d.y))) / degree;
}

// (x, y, point): samples that turn and scale with the keypoint, from the level that suits its size.
Func rotated_window(const ImageParam& image, const Keypoint& keypoint, const Var& point) {
  const Var x("x"), y("y");
  const Expr size = keypoint.if_valid(Keypoint::fixed(keypoint.size));
  const Expr level = level_for(size);
  const auto on_level = [&](const Expr& length) {
    return cast<int>((cast<int64_t>(length) * inverse_scale(level)) >> 25);
  };
  const auto [along, across] = sample_step(on_level(size), keypoint.angle);
  const auto coordinate = [&](const Expr& centre, const Expr& by_x, const Expr& by_y) {
    const Expr origin = on_level(keypoint.if_valid(Keypoint::from_edge(centre))) -
                        (by_x + by_y) * (window_size - 1) / 2;
    return (origin + x * by_x + y * by_y) / one;
  };
  const Levels<Expr> sizes = levels_of(image);
  const Expr width = pick(level, levels, [&](int l) { return sizes.width(l); });
  const Expr height = pick(level, levels, [&](int l) { return sizes.height(l); });
  const Expr column = clamp(coordinate(keypoint.x, along, -across), 0, width - 1);
  const Expr row = clamp(coordinate(keypoint.y, across, along), 0, height - 1);
  return lambda(x, y, point, pyramid_of(image)(column, row, level));
}

// (x, y, point): the pixels as they lie, after a blur in OpenCV's mode.
Func square_window(const ImageParam& image, const Keypoint& keypoint, const Var& point,
                   const Spec& spec) {
  const Var x("x"), y("y");
  const int reach = max_offset + spec.patch_size() / 2;
  const Expr column = clamp(Keypoint::nearest(keypoint.x) - reach + x, 0, image.width() - 1);
  const Expr row = clamp(Keypoint::nearest(keypoint.y) - reach + y, 0, image.height() - 1);
  if (spec.mode == Mode::upright) return lambda(x, y, point, image(column, row));
  const Func blurred = resampled(image, image.width(), image.height());
  return lambda(x, y, point, blurred(column, row, opencv_blur));
}

}  // namespace

Func detect(const ImageParam& image, const Expr& threshold, const Expr& max_keypoints) {
  const Var x("x"), y("y"), level("level"), field("field");
  const Levels<Expr> sizes = levels_of(image);

  // Pyramid and corners. A pixel that is no corner has a response of 0.
  const Func pyramid = pyramid_of(image);
  const Func harris = harris_responses(pyramid);
  const Expr inside =
      x < pick(
              level, levels, [&](int l) { return sizes.width(l); }) -
              corner_margin &&
      y < pick(level, levels, [&](int l) { return sizes.height(l); }) - corner_margin;
  Func response("response");
  response(x, y, level) =
      select(inside && fast_corners(pyramid, threshold)(x, y, level), harris(x, y, level), 0);

  // Suppression. From here on, x and y count cells. Of equal responses, the last in reading order
  // wins.
  const RDom k(0, cell_size, 0, cell_size);
  const Expr left = corner_margin + cell_size * x;
  const Expr top = corner_margin + cell_size * y;
  Func best("best");
  best(x, y, level) = maximum(16 * response(left + k.x, top + k.y, level) + cell_size * k.y + k.x);
  const Expr peak = best(x, y, level) / 16;
  const Expr column = left + best(x, y, level) % cell_size;
  const Expr row = top + best(x, y, level) / cell_size % cell_size;

  constexpr int side = 2 * suppression_radius + 1;
  const RDom d(-suppression_radius, side, -suppression_radius, side);
  const Expr rival = response(column + d.x, row + d.y, level);
  const Expr beats_peak = rival > peak || (rival == peak && side * d.y + d.x > 0);
  Func strength("strength");  // 0 for a cell that keeps no corner.
  strength(x, y, level) =
      select(peak > 0 && sum(select(beats_peak, 1, 0)) == 0, strength_of(peak, level), 0);

  // Ranking. Ties go by level, then by group of cells, then by cell, each in reading order.
  const Expr across = image.width() / cell_size;
  const Expr down = image.height() / cell_size;
  Func place("place");
  place(x, y, level) = ((level * down + y / tile_rows) * across + x / tile_columns) * tile_cells +
                       y % tile_rows * tile_columns + x % tile_columns;
  RDom cell(0, across, 0, down, 0, levels);
  const std::vector<Expr> other{cell.x, cell.y, cell.z};
  const Expr precedes =
      strength(other) > strength(x, y, level) ||
      (strength(other) == strength(x, y, level) && place(other) < place(x, y, level));
  Func rank("rank");
  rank(x, y, level) = sum(select(precedes, 1, 0));

  // Position, size and angle.
  const Expr scale = pick(level, levels, scale_of);
  const auto position = [&](const Expr& pixel, int dx, int dy) {
    const Expr within = parabola_peak(harris(column - dx, row - dy, level), peak,
                                      harris(column + dx, row + dy, level));
    return image_coordinate(subpixels * pixel + within, scale);
  };
  Func corner("corner");
  corner(field, x, y, level) =
      mux(field, {position(column, 1, 0), position(row, 0, 1), size_at(scale),
                  orientation(pyramid, column, row, level)});

  RDom kept(0, across, 0, down, 0, levels);
  const std::vector<Expr> at{kept.x, kept.y, kept.z};
  kept.where(strength(at) > 0 && rank(at) < max_keypoints);
  Func keypoints("keypoints");
  keypoints(field, Var("point")) = std::numeric_limits<float>::quiet_NaN();
  keypoints(field, clamp(rank(at), 0, max_keypoints - 1)) = corner(field, kept.x, kept.y, kept.z);
  return keypoints;
}

Descriptors describe(const ImageParam& image, const ImageParam& keypoints, const ImageParam& table,
                     Mode mode) {
  const Var field("field"), point("point"), patch("patch"), bit("bit"), byte("byte");
  const Spec spec{Step::describe, mode};
  const Keypoint keypoint(lambda(field, point, reinterpret<uint32_t>(keypoints(field, point))),
                          point, levels_of(image), mode);
  const Func window = mode == Mode::pyramid ? rotated_window(image, keypoint, point)
                                            : square_window(image, keypoint, point, spec);

  // The offsets of patches a, b and c. OpenCV rotates these in place of the window.
  Expr dx = cast<int>(table(2 * patch, bit));
  Expr dy = cast<int>(table(2 * patch + 1, bit));
  if (mode == Mode::opencv) {
    const auto [cosine, sine] = libm_cosine_and_sine(radians_of(keypoint.angle), Float(64));
    const Expr rotated_x = cast<int>(strict_float(dx * cosine - dy * sine));
    dy = cast<int>(strict_float(dx * sine + dy * cosine));
    dx = rotated_x;
  }
  Func offset("offset");
  offset(patch, bit, point) = {dx, dy};

  const RDom k(0, spec.patch_size(), 0, spec.patch_size());
  const auto sample = [&](const Expr& which) {
    const auto start = [&](int axis) {
      return max_offset + clamp(offset(which, bit, point)[axis], -max_offset, max_offset);
    };
    return cast<float>(window(start(0) + k.x, start(1) + k.y, point));
  };
  const Expr difference = sample(patch) - sample(1);
  Func distance_to_b("distance_to_b");
  distance_to_b(patch, bit, point) =
      sum(mode == Mode::upright ? abs(difference) : difference * difference);

  // bit = distance(a, b) < distance(c, b), packed most significant first.
  const RDom i(0, 8);
  const Expr is_set = distance_to_b(0, 8 * byte + i, point) < distance_to_b(2, 8 * byte + i, point);
  Descriptors result{Func("descriptors"), Func("valid")};
  result.valid(point) = cast<uint8_t>(keypoint.valid);
  result.bytes(byte, point) = cast<uint8_t>(keypoint.if_valid(sum(select(is_set, 128 >> i, 0))));
  return result;
}

}  // namespace sylvite::latch::formula
