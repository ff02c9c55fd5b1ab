// The arguments of sylvite_jpeg_distort, checked.
#pragma once

#include "generators/jpeg/spec.h"
#include "runtime/core/call.h"
#include "sylvite/jpeg.h"

namespace sylvite::jpeg {

// The dimensions of a view from Pixels::view. Kernels see them reversed.
enum Axis : std::uint8_t { image_axis, row_axis, channel_axis, column_axis };

struct Pixels {
  const Tensor* tensor;
  sylvite_layout layout;

  // (image, row, channel, column), whatever the rank and layout.
  [[nodiscard]] Tensor view() const;
};

struct Arguments {
  Pixels images, output;
  const Tensor* qualities;  // Null if `quality` is for all.
  const Tensor* regions;    // Or null.
  int quality;
  RegionMode region_mode;
  Sampling sampling;
  Element element;
};

Arguments check_arguments(detail::Call& call, const Tensor* images, const Tensor* output,
                          const sylvite_jpeg_options* options);

}  // namespace sylvite::jpeg
