#include "runtime/check/latch/reference.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <random>
#include <tuple>

namespace sylvite::reference {
namespace {

using std::int64_t;

int mirrored(int i, int extent) {
  return std::clamp(i < extent ? std::abs(i) : 2 * extent - 2 - i, 0, extent - 1);
}

// Ratios, scales and positions are in 4096ths.
Grey resampled(const Grey& source, int ratio, int spill) {
  const auto taps = [&](int i, int extent) {
    const int position = i * ratio + (ratio - 4096) / 2;
    const std::array bilinear{16 - position % 4096 / 256, position % 4096 / 256};
    const std::array blur{spill, 256 - 2 * spill, spill};
    std::array<std::pair<int, int>, 4> places_and_weights{};
    for (int k = 0; k < 4; ++k)
      places_and_weights[k].first = mirrored(position / 4096 + k - 1, extent);
    for (int k = 0; k < 6; ++k)
      places_and_weights[k / 3 + k % 3].second += bilinear[k / 3] * blur[k % 3] / 16;
    return places_and_weights;
  };
  Grey result(source.width * 4096 / ratio, source.height * 4096 / ratio);
  for (int y = 0; y < result.height; ++y) {
    const auto rows = taps(y, source.height);
    for (int x = 0; x < result.width; ++x) {
      int sum = 32768;
      for (const auto& [column, across] : taps(x, source.width)) {
        for (const auto& [row, down] : rows) sum += across * down * source.at(column, row);
      }
      result.at(x, y) = sum >> 16;
    }
  }
  return result;
}

struct Level {
  Grey image;
  int scale;
};

std::vector<Level> pyramid_of(const Grey& image) {
  std::vector<Level> levels{{resampled(image, 4096, 48), 4096}};
  for (int octave = 0; octave < 3; ++octave) {
    const Grey source = octave == 0 ? image : levels.back().image;
    for (const auto& [ratio, spill] : {std::pair{5161, 32}, {6502, 64}, {8192, 64}}) {
      levels.push_back({resampled(source, ratio, spill), ratio << octave});
    }
  }
  return levels;
}

// Angles are in 64ths of a degree, and sines in 2048ths.
int sine(int angle) {
  const int t = static_cast<int>(std::floor(
      std::round(std::asin(std::sin(angle * M_PI / 11520)) * 11520 / M_PI) * 16384 / 5760));
  const int square = t * t / 16384;
  return (t * (25733 - square * (10539 - square * 1191 / 16384) / 16384) + 65536) >> 17;
}

int direction(int x, int y) {
  if (y < 0) return (23040 - direction(x, -y)) % 23040;
  if (x < 0) return 11520 - direction(-x, y);
  if (y > x) return 5760 - direction(y, x);
  const int t = x >= 1 << 19 ? y / 256 * 4096 / (x / 256) : y * 4096 / std::max(x, 1);
  return (t * (2880 + (4096 - t) * (897 + 243 * t / 4096) / 4096) + 2048) / 4096;
}

bool is_fast_corner(const Grey& image, int x, int y, int threshold) {
  constexpr int ring[16][2]{{0, 3},  {1, 3},  {2, 2},  {3, 1},   {3, 0},   {3, -1},
                            {2, -2}, {1, -3}, {0, -3}, {-1, -3}, {-2, -2}, {-3, -1},
                            {-3, 0}, {-3, 1}, {-2, 2}, {-1, 3}};
  for (const int sign : {1, -1}) {
    for (int i = 0, run = 0; i < 24; ++i) {
      const int step = image.at(x + ring[i % 16][0], y + ring[i % 16][1]) - image.at(x, y);
      run = sign * step > threshold ? run + 1 : 0;
      if (run == 9) return true;
    }
  }
  return false;
}

int harris(const Grey& image, int x, int y) {
  constexpr std::array binomial{1, 4, 6, 4, 1};
  std::array<int, 3> m{};
  for (int u = x - 2; u <= x + 2; ++u) {
    std::array<int, 3> column{};
    for (int v = y - 2; v <= y + 2; ++v) {
      int gx = 0, gy = 0;
      for (int i = -1; i <= 1; ++i) {
        gx += (2 - i * i) * (image.at(u + 1, v + i) - image.at(u - 1, v + i));
        gy += (2 - i * i) * (image.at(u + i, v + 1) - image.at(u + i, v - 1));
      }
      const std::array products{gx * gx, gx * gy, gy * gy};
      for (int k = 0; k < 3; ++k) column[k] += binomial[v - y + 2] * products[k];
    }
    for (int k = 0; k < 3; ++k) m[k] += binomial[u - x + 2] * (column[k] >> 9);
  }
  const int xx = m[0] >> 4, xy = m[1] >> 4, yy = m[2] >> 4;
  return std::clamp(xx * yy - xy * xy - (xx + yy) * (xx + yy) / 16, 0, (1 << 27) - 1);
}

struct Corner {
  int strength, level, x, y;
  [[nodiscard]] auto rank() const {
    return std::tuple(-strength, level, (y - 16) / 28, (x - 16) / 60, y / 4, x / 4);
  }
};

void add_corners(const Grey& image, int level, int threshold, std::vector<Corner>& corners) {
  // Response, then place: the later of two equal corners is the stronger.
  using Rival = std::tuple<int, int, int>;
  std::vector<int> response(image.pixels.size());
  for (int y = 14; y < image.height - 16; ++y) {
    for (int x = 14; x < image.width - 16; ++x) {
      if (is_fast_corner(image, x, y, threshold))
        response[y * image.width + x] = harris(image, x, y);
    }
  }
  const auto strongest = [&](int left, int top, int side) {
    Rival best{};
    for (int y = top; y < top + side; ++y) {
      for (int x = left; x < left + side; ++x)
        best = std::max(best, {response[y * image.width + x], y, x});
    }
    return best;
  };
  for (int top = 16; top < image.height - 16; top += 4) {
    for (int left = 16; left < image.width - 16; left += 4) {
      const Rival best = strongest(left, top, 4);
      const auto [peak, y, x] = best;
      if (peak == 0 || strongest(x - 2, y - 2, 5) != best) continue;
      int exponent = 0;
      const float mantissa = std::frexp(static_cast<float>(peak), &exponent);
      corners.push_back(
          {exponent * 2048 + static_cast<int>(mantissa * 4096) + level * 341, level, x, y});
    }
  }
}

Keypoint oriented(const Level& level, int x, int y) {
  const auto coordinate = [&](int pixel, int dx, int dy) {
    const int64_t peak = harris(level.image, x, y);
    const int64_t rise = std::max<int64_t>(peak - harris(level.image, x - dx, y - dy), 0);
    const int64_t fall = std::max<int64_t>(peak - harris(level.image, x + dx, y + dy), 0);
    const int64_t within = rise == fall ? 8 : (16 * rise + (rise + fall) / 2) / (rise + fall);
    const int64_t from_edge = (16 * pixel + within) * level.scale / 256;
    return static_cast<float>(from_edge) / 256 - 0.5F;
  };
  int moment_x = 0, moment_y = 0;
  for (int dy = -15; dy <= 15; ++dy) {
    for (int dx = -15; dx <= 15; ++dx) {
      const int mass = std::max(256 - dx * dx - dy * dy, 0) * level.image.at(x + dx, y + dy);
      moment_x += dx * mass;
      moment_y += dy * mass;
    }
  }
  return {coordinate(x, 1, 0), coordinate(y, 0, 1), 31.0F * level.scale / 4096,
          direction(moment_x, moment_y) / 64.0F};
}

bool is_usable(float value) { return std::abs(value) < 1 << 20; }

// The 56 x 56 samples round a valid point.
std::optional<Grey> rotated_window(const Grey& image, const std::vector<Level>& levels,
                                   const Keypoint& point) {
  if (!std::all_of(point.begin(), point.end(), is_usable)) return std::nullopt;
  const int x = static_cast<int>(point[0] * 256) + 128, y = static_cast<int>(point[1] * 256) + 128;
  const int size = static_cast<int>(point[2] * 256);
  if (size < 2 || std::min({x, y, 256 * image.width - x, 256 * image.height - y}) < size / 2) {
    return std::nullopt;
  }
  std::size_t l = 0;
  while (l < 9 && size >= std::floor(31 * std::sqrt(levels[l].scale * levels[l + 1].scale) / 16))
    ++l;
  const Grey& level = levels[l].image;
  const auto on_level = [&](int64_t length) {
    return static_cast<int>((length * ((int64_t{1} << 41) / levels[l].scale)) >> 25);
  };
  const int angle = static_cast<int>(point[3] * 64);
  const int c = (on_level(size) / 48 * sine(angle + 5760)) >> 11;
  const int s = (on_level(size) / 48 * sine(angle)) >> 11;
  Grey window(56, 56);
  for (int v = 0; v < 56; ++v) {
    for (int u = 0; u < 56; ++u) {
      const int column = (on_level(x) - (55 * (c - s) >> 1) + u * c - v * s) >> 12;
      const int row = (on_level(y) - (55 * (c + s) >> 1) + u * s + v * c) >> 12;
      window.at(u, v) =
          level.at(std::clamp(column, 0, level.width - 1), std::clamp(row, 0, level.height - 1));
    }
  }
  return window;
}

std::optional<Grey> square_window(const Grey& image, const Keypoint& point, bool opencv) {
  if (!is_usable(point[0]) || !is_usable(point[1]) || (opencv && !is_usable(point[3]))) {
    return std::nullopt;
  }
  const int x = static_cast<int>(std::floor(point[0] + 0.5));
  const int y = static_cast<int>(std::floor(point[1] + 0.5));
  const bool inside = opencv ? std::min(std::rint(point[0]), std::rint(point[1])) >= 27 &&
                                   x < image.width - 27 && y < image.height - 27
                             : std::min({x, y, image.width - x, image.height - y}) >= 32;
  if (!inside) return std::nullopt;
  const int side = opencv ? 55 : 56;
  Grey window(side, side);
  for (int v = 0; v < side; ++v) {
    for (int u = 0; u < side; ++u) window.at(u, v) = image.at(x + u - side / 2, y + v - side / 2);
  }
  return window;
}

bool bit_of(const Grey& window, const std::int8_t* triplet, sylvite_latch_mode mode,
            float degrees) {
  std::array<int, 6> at{};
  std::copy_n(triplet, 6, at.begin());
  if (mode == SYLVITE_LATCH_OPENCV) {
    const float radians = degrees * static_cast<float>(M_PI / 180);
    const float c = std::cos(radians), s = std::sin(radians);
    for (int i = 0; i < 6; i += 2) {
      at[i] = std::clamp(static_cast<int>(triplet[i] * c - triplet[i + 1] * s), -24, 24);
      at[i + 1] = std::clamp(static_cast<int>(triplet[i] * s + triplet[i + 1] * c), -24, 24);
    }
  }
  const int side = window.width - 48;
  const auto distance_to_anchor = [&](int patch) {
    int sum = 0;
    for (int v = 24; v < 24 + side; ++v) {
      for (int u = 24; u < 24 + side; ++u) {
        const int step =
            window.at(at[patch] + u, at[patch + 1] + v) - window.at(at[2] + u, at[3] + v);
        sum += mode == SYLVITE_LATCH_UPRIGHT ? std::abs(step) : step * step;
      }
    }
    return sum;
  };
  return distance_to_anchor(0) < distance_to_anchor(4);
}

}  // namespace

Grey scene(int width, int height, unsigned seed) {
  std::minstd_rand random(seed);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  Grey image(width, height);
  for (int boxes = width * height / 100; boxes > 0; --boxes) {
    const int left = below(width + 8) - 8, top = below(height + 8) - 8, shade = below(248);
    const int side = 8 << (below(4) * below(4) * below(4) / 7), slant = below(17) - 8;
    const int columns = side / 2 + below(side), rows = side / 2 + below(side);
    for (int y = std::max(top, 0); y < std::min(top + rows, height); ++y) {
      const int start = left + (y - top) * slant / 8;
      for (int x = std::max(start, 0); x < std::min(start + columns, width); ++x)
        image.at(x, y) = shade;
    }
  }
  for (std::uint8_t& pixel : image.pixels) pixel += below(9);
  return image;
}

Keypoints scattered_keypoints(const Grey& image, int count, float margin, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<float> unit;
  Keypoints points(count);
  for (auto& [x, y, size, angle] : points) {
    x = margin + unit(random) * (image.width - 2 * margin);
    y = margin + unit(random) * (image.height - 2 * margin);
    size = 28 * std::exp2(3.3F * std::pow(unit(random), 2.0F));
    angle = 360 * unit(random);
  }
  return points;
}

Keypoints detect(const Grey& image, int max_keypoints, int threshold, const Grey* mask,
                 bool spread) {
  const std::vector<Level> levels = pyramid_of(image);
  std::vector<Corner> corners;
  for (int l = 0; l < 10; ++l) add_corners(levels[l].image, l, threshold, corners);
  std::sort(corners.begin(), corners.end(),
            [](const Corner& a, const Corner& b) { return a.rank() < b.rank(); });
  std::array<int, 64> taken{};
  std::multimap<int, Keypoint> by_turn;  // It keeps equal keys in the order of their insertion.
  for (const Corner& corner : corners) {
    if (!spread && by_turn.size() == static_cast<std::size_t>(max_keypoints)) break;
    const Keypoint point = oriented(levels[corner.level], corner.x, corner.y);
    const auto x = static_cast<int>(std::lround(point[0]));
    const auto y = static_cast<int>(std::lround(point[1]));
    if (mask != nullptr && mask->at(x, y) == 0) continue;
    const int turn = taken.at(y * 8 / image.height * 8 + x * 8 / image.width)++;
    by_turn.emplace(spread ? std::min(turn, 65534) : 0, point);
  }
  Keypoints points;
  for (const auto& [turn, point] : by_turn) points.push_back(point);
  points.resize(std::min<std::size_t>(points.size(), max_keypoints));
  return points;
}

Descriptors latch(const Grey& image, const Keypoints& keypoints, sylvite_latch_mode mode,
                  const LatchTable& table, int bytes) {
  const bool rotates = mode == SYLVITE_LATCH_PYRAMID, opencv = mode == SYLVITE_LATCH_OPENCV;
  const std::vector<Level> levels = rotates ? pyramid_of(image) : std::vector<Level>{};
  const Grey pixels = opencv ? resampled(image, 4096, 82) : image;
  Descriptors result;
  for (const Keypoint& point : keypoints) {
    const std::optional<Grey> window =
        rotates ? rotated_window(image, levels, point) : square_window(pixels, point, opencv);
    result.valid.push_back(window ? 1 : 0);
    for (int row = 0; row < 8 * bytes; ++row) {
      if (row % 8 == 0) result.bytes.push_back(0);
      if (window && bit_of(*window, table.triplets[row], mode, point[3]))
        result.bytes.back() |= 128 >> row % 8;
    }
  }
  return result;
}

}  // namespace sylvite::reference
