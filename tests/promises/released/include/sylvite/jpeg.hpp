// The C++ form of jpeg.h: `context.run(JpegDistort{images, output, 50})`.
#pragma once

#include <optional>

#include "sylvite/core.hpp"
#include "sylvite/jpeg.h"

namespace sylvite {

struct JpegDistort {
  Tensor images{};
  Tensor output{};
  int quality = 0;
  sylvite_subsampling subsampling = SYLVITE_SUBSAMPLING_420;
  sylvite_layout layout = SYLVITE_LAYOUT_DEFAULT;
  sylvite_layout out_layout = SYLVITE_LAYOUT_DEFAULT;
  std::optional<Tensor> qualities = std::nullopt;
  std::optional<Tensor> regions = std::nullopt;
  sylvite_region_format region_format = SYLVITE_REGION_XYWH;

  sylvite_status operator()(sylvite_context* context, sylvite_call* call) const {
    const sylvite_jpeg_options options{
        quality,    qualities ? &*qualities : nullptr, subsampling,  layout,
        out_layout, regions ? &*regions : nullptr,     region_format};
    return sylvite_jpeg_distort(context, &images, &output, &options, call);
  }
};

}  // namespace sylvite
