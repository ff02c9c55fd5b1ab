#include "sylvite/filtered_lrelu.h"

#include <array>
#include <cmath>
#include <limits>

#include "runtime/core/real.h"
#include "runtime/ops/filtered_lrelu/problem.h"
#include "runtime/ops/upfirdn2d/planes.h"

namespace sylvite::detail {
namespace {

using filtered_lrelu::Signs;
using Options = sylvite_filtered_lrelu_options;

// The forward pass, as the options and x's shape define it.
struct Forward {
  LreluProblem problem;
  std::array<int64_t, 4> y_shape;
  std::array<int64_t, 4> signs_shape;

  Forward(const int64_t* x_shape, const Options& options)
      : problem{{options.fu, options.flip_filter != 0, "fu"},
                {options.fd, options.flip_filter != 0, "fd"},
                options.up,
                options.down,
                options.padding.x0,
                options.padding.y0,
                options.gain * options.up * options.up,
                options.slope,
                options.clamp},
        y_shape{x_shape[0], x_shape[1]},
        signs_shape(y_shape) {
    check_factor(options.up, "up");
    check_factor(options.down, "down");
    require(options.gain > 0 && std::isfinite(options.gain), "gain is ", options.gain,
            "; it must be finite and above 0");
    require(options.slope >= 0 && std::isfinite(options.slope), "slope is ", options.slope,
            "; it must be finite and 0 or more");
    require(options.clamp >= 0, "clamp is ", options.clamp, "; it must be 0 or more");

    // The two filters reach as far as one of their joint length.
    const auto joint = [](const Axis& first, const Axis& second) {
      return Axis{first.up, second.down, first.taps + second.taps - 1, first.pad};
    };
    const LreluProblem& p = problem;
    y_shape[2] = output_size(joint(p.up_y(), p.down_y()), x_shape[2], options.padding.y1, "height");
    y_shape[3] = output_size(joint(p.up_x(), p.down_x()), x_shape[3], options.padding.x1, "width");
    signs_shape[2] = divide_up(p.sample_columns(y_shape[3]), filtered_lrelu::samples_per_word);
    signs_shape[3] = p.sample_rows(y_shape[2]);
  }
};

void check_signs(const Tensor& signs, const std::array<int64_t, 4>& shape) {
  const DType dtype = signs.dtype == SYLVITE_INT32 ? SYLVITE_INT32 : SYLVITE_UINT32;
  require_form(signs, "signs", dtype, 4, shape.data());
  if (element_count(signs) == 0) return;
  require(signs.shape[3] == 1 || signs.strides[3] == 1, "signs must be dense and row-major");
  if (plane_bytes(signs, signs.shape[2]) > max_plane_bytes) {
    fail(SYLVITE_LIMIT_EXCEEDED, "one plane of signs spans 1 GiB or more");
  }
}

// `x` and `y` have the forward pass's shapes, whichever way the data flows.
LreluProblem checked(const Tensor& x, const char* x_name, const Tensor& y, const char* y_name,
                     const Tensor* signs, const Options* options) {
  require(x.rank == 4, x_name, " is ", Described{&x}, "; it must have rank 4");
  const Element type = element_of(x, x_name);
  Forward forward(x.shape, not_null(options, "options"));
  require_form(y, y_name, x.dtype, 4, forward.y_shape.data());
  if (signs) check_signs(*signs, forward.signs_shape);
  forward.problem.type = type;
  return forward.problem;
}

// Each filter takes the other's place, flipped.
LreluProblem transposed(const LreluProblem& forward) {
  LreluProblem p = forward;
  p.fu = forward.fd.flipped();
  p.fd = forward.fu.flipped();
  std::swap(p.up, p.down);
  p.sign_x = -forward.up_x().transposed().pad;
  p.sign_y = -forward.up_y().transposed().pad;
  p.pad_x = forward.down_x().transposed().pad - p.sign_x;
  p.pad_y = forward.down_y().transposed().pad - p.sign_y;
  return p;
}

void run(Call& call, LreluProblem problem, Signs signs, const LreluTensors& tensors) {
  problem.signs = signs;
  problem.has_bias = tensors.bias != nullptr;
  if (element_count(*tensors.output) == 0) return;
  if (!run_fused(call, problem, tensors)) run_generic(call, problem, tensors);
}

}  // namespace
}  // namespace sylvite::detail

using namespace sylvite::detail;

sylvite_filtered_lrelu_options sylvite_filtered_lrelu_defaults() {
  const double no_clamp = std::numeric_limits<double>::infinity();
  return {nullptr, nullptr, 1, 1, {0, 0, 0, 0}, std::sqrt(2.0), 0.2, no_clamp, 0};
}

sylvite_status sylvite_filtered_lrelu_shapes(const int64_t x_shape[4], const Options* options,
                                             int64_t y_shape[4], int64_t signs_shape[4]) {
  return guarded([&] {
    require(y_shape != nullptr, "y_shape is null");
    const Forward forward(&not_null(x_shape, "x_shape"), not_null(options, "options"));
    std::copy(forward.y_shape.begin(), forward.y_shape.end(), y_shape);
    if (signs_shape) std::copy(forward.signs_shape.begin(), forward.signs_shape.end(), signs_shape);
  });
}

sylvite_status sylvite_filtered_lrelu(sylvite_context* context, const sylvite_tensor* x,
                                      const sylvite_tensor* b, const sylvite_tensor* y,
                                      const sylvite_tensor* signs, const Options* options,
                                      sylvite_call* call) {
  return run_call(context, call, [&](Call& running) {
    const LreluTensors t{
        &running.input(not_null(x, "x"), "x"), &running.output(not_null(y, "y"), "y"),
        b ? &running.input(*b, "b") : nullptr, signs ? &running.output(*signs, "signs") : nullptr};
    const LreluProblem problem = checked(*t.input, "x", *t.output, "y", t.signs, options);
    if (b) require_form(*b, "b", x->dtype, 1, &x->shape[1]);
    run(running, problem, signs ? Signs::write : Signs::none, t);
  });
}

sylvite_status sylvite_filtered_lrelu_backward(sylvite_context* context, const sylvite_tensor* dy,
                                               const sylvite_tensor* signs,
                                               const sylvite_tensor* dx, const Options* options,
                                               sylvite_call* call) {
  return run_call(context, call, [&](Call& running) {
    const LreluTensors t{&running.input(not_null(dy, "dy"), "dy"),
                         &running.output(not_null(dx, "dx"), "dx"), nullptr,
                         &running.input(not_null(signs, "signs"), "signs")};
    run(running, transposed(checked(*t.output, "dx", *t.input, "dy", t.signs, options)),
        Signs::read, t);
  });
}

sylvite_status sylvite_filtered_lrelu_tangent(sylvite_context* context, const sylvite_tensor* dx,
                                              const sylvite_tensor* signs, const sylvite_tensor* dy,
                                              const Options* options, sylvite_call* call) {
  return run_call(context, call, [&](Call& running) {
    const LreluTensors t{&running.input(not_null(dx, "dx"), "dx"),
                         &running.output(not_null(dy, "dy"), "dy"), nullptr,
                         &running.input(not_null(signs, "signs"), "signs")};
    run(running, checked(*t.input, "dx", *t.output, "dy", t.signs, options), Signs::read, t);
  });
}
