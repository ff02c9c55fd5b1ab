#include "sylvite/upfirdn2d.h"

#include <array>
#include <cmath>

#include "runtime/core/real.h"
#include "runtime/ops/upfirdn2d/resample.h"
#include "runtime/ops/upfirdn2d/transposition.h"

namespace sylvite::detail {
namespace {

// The forward pass, as the options and x's shape define it.
struct Forward {
  Resampling resampling;
  std::array<int64_t, 4> y_shape;

  Forward(const int64_t* x_shape, const sylvite_upfirdn2d_options& options)
      : resampling{{options.filter, options.flip_filter != 0, "filter"}, {}, {}, options.gain},
        y_shape{x_shape[0], x_shape[1]} {
    check_factor(options.up_x, "up_x");
    check_factor(options.up_y, "up_y");
    check_factor(options.down_x, "down_x");
    check_factor(options.down_y, "down_y");
    require(std::isfinite(options.gain), "gain is ", options.gain, "; it must be finite");

    const auto size_along = [&](Axis& axis, int64_t size, int64_t pad_after, const char* side) {
      if (options.centered != 0) {
        axis.pad += floor_divide(axis.taps + axis.up - axis.down, 2);
        pad_after += floor_divide(axis.taps - axis.up - axis.down + 1, 2);
        resampling.gain *= axis.up;
      }
      return output_size(axis, size, pad_after, side);
    };
    const sylvite_padding& pad = options.padding;
    resampling.along_x = {options.up_x, options.down_x, resampling.filter->width, pad.x0};
    resampling.along_y = {options.up_y, options.down_y, resampling.filter->height, pad.y0};
    y_shape[2] = size_along(resampling.along_y, x_shape[2], pad.y1, "height");
    y_shape[3] = size_along(resampling.along_x, x_shape[3], pad.x1, "width");
  }
};

Resampling checked(const Tensor& x, const char* x_name, const Tensor& y, const char* y_name,
                   const sylvite_upfirdn2d_options* options) {
  require(x.rank == 4, x_name, " is ", Described{&x}, "; it must have rank 4");
  element_of(x, x_name);
  const Forward forward(x.shape, not_null(options, "options"));
  require_form(y, y_name, x.dtype, 4, forward.y_shape.data());
  return forward.resampling;
}

// A workload has one image, so a batch becomes more planes or, if it is channels-last, more rows.
void note_workload(Call& call, const Resampling& r, const Tensor& from) {
  const bool channels_last = is_channels_last(from);
  call.note_workload(
      "upfirdn2d", "type:", word_for(element_of(from, "the input")), ",up:", r.along_x.up,
      ",down:", r.along_x.down, ",taps:", std::max(r.along_x.taps, r.along_y.taps),
      ",separable:", r.filter->rank == 1 ? "yes" : "no",
      ",planes:", from.shape[1] * (channels_last ? 1 : from.shape[0]),
      ",height:", from.shape[2] * (channels_last ? from.shape[0] : 1), ",width:", from.shape[3],
      ",layout:", channels_last ? "channels_last" : "planar");
}

void resample(Call& call, const Resampling& resampling, const Tensor& from, const Tensor& to) {
  if (element_count(to) == 0) return;
  note_workload(call, resampling, from);
  if (resample_channels_last(call, resampling, from, to)) return;
  const Element type = element_of(to, "the output");
  std::vector<Step> steps;
  add_resampling(call, steps, resampling, {type, from.shape[2], from.shape[3]},
                 {type, to.shape[2], to.shape[3]});
  run_chain(call, steps, from, to);
}

}  // namespace
}  // namespace sylvite::detail

using namespace sylvite::detail;

sylvite_upfirdn2d_options sylvite_upfirdn2d_defaults() {
  return {nullptr, 1, 1, 1, 1, {0, 0, 0, 0}, 0, 1.0, 0};
}

sylvite_status sylvite_upfirdn2d_shape(const int64_t x_shape[4],
                                       const sylvite_upfirdn2d_options* options,
                                       int64_t y_shape[4]) {
  return guarded([&] {
    require(y_shape != nullptr, "y_shape is null");
    const Forward forward(&not_null(x_shape, "x_shape"), not_null(options, "options"));
    std::copy(forward.y_shape.begin(), forward.y_shape.end(), y_shape);
  });
}

sylvite_status sylvite_upfirdn2d(sylvite_context* context, const sylvite_tensor* x,
                                 const sylvite_tensor* y, const sylvite_upfirdn2d_options* options,
                                 sylvite_call* call) {
  return run_call(context, call, [&](Call& running) {
    const sylvite_tensor& from = running.input(not_null(x, "x"), "x");
    const sylvite_tensor& to = running.output(not_null(y, "y"), "y");
    resample(running, checked(from, "x", to, "y", options), from, to);
  });
}

sylvite_status sylvite_upfirdn2d_backward(sylvite_context* context, const sylvite_tensor* dy,
                                          const sylvite_tensor* dx,
                                          const sylvite_upfirdn2d_options* options,
                                          sylvite_call* call) {
  return run_call(context, call, [&](Call& running) {
    const sylvite_tensor& from = running.input(not_null(dy, "dy"), "dy");
    const sylvite_tensor& to = running.output(not_null(dx, "dx"), "dx");
    const Resampling r = checked(to, "dx", from, "dy", options);
    resample(running, {r.filter.flipped(), r.along_x.transposed(), r.along_y.transposed(), r.gain},
             from, to);
  });
}
