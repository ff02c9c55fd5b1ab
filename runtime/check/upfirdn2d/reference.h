// upfirdn2d in plain fp64 loops.
#pragma once

#include <vector>

#include "runtime/check/real_values.h"
#include "sylvite/upfirdn2d.hpp"

namespace sylvite::reference {

struct Taps {
  Shape shape;  // Empty for no filter.
  std::vector<float> values{1};

  [[nodiscard]] int height() const { return shape.empty() ? 1 : static_cast<int>(shape.front()); }
  [[nodiscard]] int width() const { return shape.empty() ? 1 : static_cast<int>(shape.back()); }
  [[nodiscard]] double at(int64_t y, int64_t x) const {
    return shape.size() == 2 ? values[y * width() + x] : double{values[y]} * values[x];
  }
  [[nodiscard]] Filter prepared(const Context& context) const {
    return shape.empty() ? Filter() : Filter(context, view(values.data(), shape));
  }
};

// With no symmetry, and a sum of squares near 1.
inline Taps random_taps(const Shape& shape, std::mt19937& random) {
  if (shape.empty()) return {};
  const Values normal = random_values(count_of(shape), SYLVITE_FLOAT32, random);
  const double norm =
      std::sqrt(std::inner_product(normal.begin(), normal.end(), normal.begin(), 0.0));
  Taps taps{shape, {}};
  for (const double value : normal) taps.values.push_back(static_cast<float>(value / norm));
  return taps;
}

// Of any number of planes of one size, one after another.
struct Upfirdn2d {
  int64_t height, width;
  Taps taps;
  Factor up, down;
  Padding padding;
  bool flip = false;
  double gain = 1;

  [[nodiscard]] int64_t out_height() const {
    return (height * up.y + padding.y0 + padding.y1 - taps.height() + down.y) / down.y;
  }
  [[nodiscard]] int64_t out_width() const {
    return (width * up.x + padding.x0 + padding.x1 - taps.width() + down.x) / down.x;
  }

  [[nodiscard]] Values forward(const Values& x) const {
    const auto planes = static_cast<int64_t>(x.size()) / (height * width);
    Values y(planes * out_height() * out_width());
    for_each_product(planes, [&](int64_t out, int64_t in, double w) { y[out] += w * x[in]; });
    return y;
  }

  [[nodiscard]] Values backward(const Values& dy) const {
    const auto planes = static_cast<int64_t>(dy.size()) / (out_height() * out_width());
    Values dx(planes * height * width);
    for_each_product(planes, [&](int64_t out, int64_t in, double w) { dx[in] += w * dy[out]; });
    return dx;
  }

 private:
  struct Contact {
    int64_t tap, input;
  };

  // For each output along an axis, the taps that land on an input, not on a zero.
  [[nodiscard]] std::vector<std::vector<Contact>> contacts(int64_t outputs, int64_t inputs,
                                                           int size, int up_by, int down_by,
                                                           int pad) const {
    std::vector<std::vector<Contact>> all(outputs);
    for (int64_t out = 0; out < outputs; ++out) {
      for (int t = 0; t < size; ++t) {
        const int64_t at = out * down_by + t - pad;
        if (at < 0 || at % up_by != 0 || at / up_by >= inputs) continue;
        all[out].push_back({flip ? t : size - 1 - t, at / up_by});
      }
    }
    return all;
  }

  template <class Body>
  void for_each_product(int64_t planes, const Body& body) const {
    const auto rows = contacts(out_height(), height, taps.height(), up.y, down.y, padding.y0);
    const auto columns = contacts(out_width(), width, taps.width(), up.x, down.x, padding.x0);
    Values weights;
    const int side = taps.width();
    for (int i = 0; i < taps.height() * side; ++i)
      weights.push_back(gain * taps.at(i / side, i % side));
    int64_t out = 0;
    for (int64_t plane = 0; plane < planes; ++plane) {
      for (const auto& row : rows) {
        for (const auto& column : columns) {
          for (const Contact& y : row) {
            for (const Contact& x : column) {
              body(out, (plane * height + y.input) * width + x.input,
                   weights[y.tap * side + x.tap]);
            }
          }
          ++out;
        }
      }
    }
  }
};

}  // namespace sylvite::reference
