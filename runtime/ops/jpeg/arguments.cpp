#include "runtime/ops/jpeg/arguments.h"

namespace sylvite::jpeg {
namespace {

using namespace detail;

// libjpeg's own limit.
constexpr int64_t max_side = 65500;

Pixels pixels(const Tensor& tensor, sylvite_layout layout, const char* name) {
  require(tensor.rank >= 2 && tensor.rank <= 4, name, " must have rank 2, 3 or 4, but is ",
          Described{&tensor});
  require(layout == SYLVITE_NHWC || layout == SYLVITE_NCHW, "the layout of ", name, " is unknown");
  return {&tensor, layout};
}

Element element_of(const Tensor& images) {
  switch (images.dtype) {
    case SYLVITE_UINT8:
    case SYLVITE_INT8: return Element::u8;
    case SYLVITE_FLOAT16: return Element::f16;
    case SYLVITE_FLOAT32: return Element::f32;
    default:
      fail(SYLVITE_INVALID_ARGUMENT, "images must be uint8, int8, float16 or float32, not ",
           name_of(images.dtype));
  }
}

const char* layout_name(const Pixels& pixels) {
  return pixels.layout == SYLVITE_NHWC ? "NHWC" : "NCHW";
}

void check_pixels(const Pixels& images, const Pixels& output) {
  const Tensor in = images.view();
  const int64_t channels = in.shape[channel_axis];
  require(channels == 1 || channels == 3, "images must have 1 or 3 channels, but ",
          Described{images.tensor}, " as ", layout_name(images), " has ", channels);
  require(output.tensor->dtype == in.dtype && same_shape(in, output.view()), "output ",
          Described{output.tensor}, " as ", layout_name(output), " does not match images ",
          Described{images.tensor}, " as ", layout_name(images));
  if (std::max(in.shape[row_axis], in.shape[column_axis]) > max_side) {
    fail(SYLVITE_LIMIT_EXCEEDED, "images are ", Described{images.tensor},
         ", but a JPEG has at most ", max_side, " pixels a side");
  }
}

// Values in device memory cannot be seen without a wait, so the kernels clamp them.
bool is_readable(const Call& call, const Tensor& tensor) {
  return tensor.location == SYLVITE_CPU && (call.running() || tensor.data);
}

const Tensor& check_qualities(Call& call, const Tensor& given, int64_t count) {
  const Tensor& qualities = call.input(given, "qualities");
  require(given.dtype == SYLVITE_INT32 && given.rank == 1 && given.shape[0] == count,
          "qualities must be int32[", count, "], one for each image, but is ", Described{&given});
  for (int64_t n = 0; n < count && is_readable(call, given); ++n) {
    const int quality = host_address<int>(given)[n * given.strides[0]];
    require(quality >= 1 && quality <= 100, "qualities[", n, "] is ", quality,
            "; the range is 1 to 100");
  }
  return qualities;
}

const Tensor& check_regions(Call& call, const Tensor& given, bool corners, const Tensor& images) {
  const Tensor& regions = call.input(given, "regions");
  const int64_t count = images.shape[image_axis];
  require(given.dtype == SYLVITE_INT32 && given.rank == 2 && given.shape[0] == count &&
              given.shape[1] == 4,
          "regions must be int32[", count, ", 4], one for each image, but is ", Described{&given});
  for (int64_t n = 0; n < count && is_readable(call, given); ++n) {
    const auto field = [&](int i) -> int64_t {
      return host_address<int>(given)[(n * given.strides[0]) + (i * given.strides[1])];
    };
    const auto fits = [&](int axis, int64_t limit) {
      const int64_t end = field(axis + 2) + (corners ? 0 : field(axis));
      return field(axis) >= 0 && field(axis) < end && end <= limit;
    };
    require(fits(0, images.shape[column_axis]) && fits(1, images.shape[row_axis]), "regions[", n,
            "] = (", field(0), ", ", field(1), ", ", field(2), ", ", field(3),
            ") is empty or leaves an image ", images.shape[column_axis], " wide and ",
            images.shape[row_axis], " high");
  }
  return regions;
}

}  // namespace

Tensor Pixels::view() const {
  const Tensor& t = *tensor;
  const auto from_end = [&](int place) {
    return place <= t.rank ? dimension(t, t.rank - place) : Dimension{1, 0};
  };
  if (layout == SYLVITE_NCHW || t.rank == 2) {
    return restrided(t, t.dtype, {from_end(4), from_end(2), from_end(3), from_end(1)});
  }
  return restrided(t, t.dtype, {from_end(4), from_end(3), from_end(1), from_end(2)});
}

Arguments check_arguments(Call& call, const Tensor* images, const Tensor* output,
                          const sylvite_jpeg_options* options) {
  require(images != nullptr, "images is null");
  require(output != nullptr, "output is null");
  require(options != nullptr, "options is null");
  const auto or_else = [](sylvite_layout layout, sylvite_layout otherwise) {
    return layout == SYLVITE_LAYOUT_DEFAULT ? otherwise : layout;
  };

  Arguments a{};
  a.images =
      pixels(call.input(*images, "images"), or_else(options->layout, SYLVITE_NHWC), "images");
  a.output = pixels(call.output(*output, "output"), or_else(options->out_layout, a.images.layout),
                    "output");
  a.element = element_of(*images);
  check_pixels(a.images, a.output);
  const Tensor view = a.images.view();

  require(static_cast<unsigned>(options->subsampling) <= SYLVITE_SUBSAMPLING_444,
          "subsampling is unknown");
  a.sampling =
      view.shape[channel_axis] == 1 ? Sampling::grey : static_cast<Sampling>(options->subsampling);

  if (options->qualities) {
    a.qualities = &check_qualities(call, *options->qualities, view.shape[image_axis]);
  } else {
    a.quality = options->quality;
    require(a.quality >= 1 && a.quality <= 100, "quality is ", a.quality,
            "; the range is 1 to 100");
  }

  if (options->regions) {
    require(static_cast<unsigned>(options->region_format) <= SYLVITE_REGION_CORNERS,
            "region_format is unknown");
    const bool corners = options->region_format == SYLVITE_REGION_CORNERS;
    a.region_mode = corners ? regions_as_corners : regions_as_sizes;
    a.regions = &check_regions(call, *options->regions, corners, view);
  }
  return a;
}

}  // namespace sylvite::jpeg
