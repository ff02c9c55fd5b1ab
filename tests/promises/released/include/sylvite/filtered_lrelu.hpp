// The C++ form of filtered_lrelu.h: `context.run(FilteredLrelu{x, y, {fu, fd, 2, 2, {9, 8, 9,
// 8}}})`.
#pragma once

#include <optional>

#include "sylvite/filter.hpp"
#include "sylvite/filtered_lrelu.h"

namespace sylvite {

struct FilteredLreluOptions {
  Filter fu{};
  Filter fd{};
  int up = 1;
  int down = 1;
  Padding padding{};
  double gain = sylvite_filtered_lrelu_defaults().gain;
  double slope = sylvite_filtered_lrelu_defaults().slope;
  double clamp = sylvite_filtered_lrelu_defaults().clamp;
  bool flip_filter = false;

  [[nodiscard]] sylvite_filtered_lrelu_options get() const {
    return {fu.get(), fd.get(), up, down, padding, gain, slope, clamp, flip_filter ? 1 : 0};
  }

  struct Shapes {
    Shape y = Shape(4);
    Shape signs = Shape(4);
  };
  [[nodiscard]] Shapes output_shapes(const Tensor& x) const {
    if (x.rank != 4) throw Error(SYLVITE_INVALID_ARGUMENT, "x must have rank 4");
    const sylvite_filtered_lrelu_options options = get();
    Shapes shapes;
    check(sylvite_filtered_lrelu_shapes(x.shape, &options, shapes.y.data(), shapes.signs.data()));
    return shapes;
  }
};

struct FilteredLrelu {
  Tensor x{};
  Tensor y{};
  FilteredLreluOptions options{};
  std::optional<Tensor> b = std::nullopt;
  std::optional<Tensor> signs = std::nullopt;

  sylvite_status operator()(sylvite_context* context, sylvite_call* call) const {
    const sylvite_filtered_lrelu_options plain = options.get();
    return sylvite_filtered_lrelu(context, &x, b ? &*b : nullptr, &y, signs ? &*signs : nullptr,
                                  &plain, call);
  }
};

struct FilteredLreluBackward {
  Tensor dy{};
  Tensor signs{};
  Tensor dx{};
  FilteredLreluOptions options{};

  sylvite_status operator()(sylvite_context* context, sylvite_call* call) const {
    const sylvite_filtered_lrelu_options plain = options.get();
    return sylvite_filtered_lrelu_backward(context, &dy, &signs, &dx, &plain, call);
  }
};

struct FilteredLreluTangent {
  Tensor dx{};
  Tensor signs{};
  Tensor dy{};
  FilteredLreluOptions options{};

  sylvite_status operator()(sylvite_context* context, sylvite_call* call) const {
    const sylvite_filtered_lrelu_options plain = options.get();
    return sylvite_filtered_lrelu_tangent(context, &dx, &signs, &dy, &plain, call);
  }
};

}  // namespace sylvite
