// Seeded fuzzing of the C API's option structs, which the plugins do not expose.
#include <cstring>

#include "sylvite/sylvite.hpp"
#include "tests/support/backend_test.h"
#include "tests/support/guarded_tensor.h"
#include "tests/survival/mutator.h"

namespace sylvite::test {
namespace {

class Options : public BackendTest {
 protected:
  // Sometimes replaces each. Enums are written as C would.
  template <class... Fields>
  void upset(Fields&... fields) {
    const auto one = [&](auto& field) {
      if (pick_.below(sizeof...(Fields)) > 1) return;
      if constexpr (std::is_floating_point_v<std::remove_reference_t<decltype(field)>>) {
        field = pick_.extreme_real();
      } else {
        const auto value = static_cast<int>(pick_.extreme_integer() ^ pick_.among({0, 0, 0, -1}));
        std::memcpy(&field, &value, sizeof value);
      }
    };
    (one(fields), ...);
  }

  // Runs `op` on an output of that shape, or only plans it if that is large.
  template <class Operator>
  void expect_handled(DType dtype, const Shape& shape, const Operator& op) {
    sylvite_call request{};
    request.action = SYLVITE_PLAN;
    const sylvite_status planned = op(view(nullptr, dtype, shape), &request);
    ASSERT_TRUE(is_handled(planned));
    if (*std::max_element(shape.begin(), shape.end()) > 300 || request.workspace_bytes > 1 << 20) {
      return;
    }
    const GuardedTensor output(context(), dtype, shape);
    ASSERT_EQ(op(output, nullptr), planned) << sylvite_last_error();
    if (planned == SYLVITE_OK) {
      static_cast<void>(output.read<std::uint8_t>());
      ++runs_;
    } else {
      ASSERT_TRUE(output.untouched());
    }
  }

  [[nodiscard]] int runs() const { return runs_; }

 private:
  Mutator pick_;
  int runs_ = 0;
};

TEST_P(Options, AnyValuesRunOrAreRefused) {
  sylvite_context* c = context().get();
  const Shape shape{1, 3, 9, 7};
  const GuardedTensor reals(context(), SYLVITE_FLOAT32, shape);
  const Tensor* x = &reals.tensor();
  const std::vector<float> ones(12, 1);
  const Tensor b = view(ones.data(), {3});
  const Filter taps(context(), view(ones.data(), {12}));

  for (int round = 0; round < 400 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    sylvite_jpeg_options jpeg{};
    jpeg.quality = 50;
    jpeg.layout = SYLVITE_NCHW;
    upset(jpeg.quality, jpeg.subsampling, jpeg.layout, jpeg.out_layout, jpeg.region_format);
    expect_handled(x->dtype, shape, [&](const Tensor& y, sylvite_call* call) {
      return sylvite_jpeg_distort(c, x, &y, &jpeg, call);
    });

    auto act = sylvite_bias_act_defaults(SYLVITE_ACT_LRELU);
    upset(act.act, act.dim, act.alpha, act.gain, act.clamp);
    expect_handled(x->dtype, shape, [&](const Tensor& y, sylvite_call* call) {
      return sylvite_bias_act(c, x, &b, &y, &act, call);
    });

    // Where these refuse to give a shape, the call gets x's and must refuse too.
    Shape out = shape;
    sylvite_upfirdn2d_options fir{taps.get(), 2, 2, 1, 1, {6, 6, 6, 6}, 0, 1, 0};
    upset(fir.up_x, fir.up_y, fir.down_x, fir.down_y, fir.padding.x0, fir.padding.x1,
          fir.padding.y0, fir.padding.y1, fir.flip_filter, fir.gain, fir.centered);
    EXPECT_TRUE(is_handled(sylvite_upfirdn2d_shape(shape.data(), &fir, out.data())));
    expect_handled(x->dtype, out, [&](const Tensor& y, sylvite_call* call) {
      return sylvite_upfirdn2d(c, x, &y, &fir, call);
    });

    out = shape;
    sylvite_filtered_lrelu_options lrelu{taps.get(), taps.get(), 2, 2, {9, 8, 9, 8}, 1, 0.2, 9, 0};
    upset(lrelu.up, lrelu.down, lrelu.padding.x0, lrelu.padding.x1, lrelu.padding.y0,
          lrelu.padding.y1, lrelu.gain, lrelu.slope, lrelu.clamp, lrelu.flip_filter);
    EXPECT_TRUE(
        is_handled(sylvite_filtered_lrelu_shapes(shape.data(), &lrelu, out.data(), nullptr)));
    expect_handled(x->dtype, out, [&](const Tensor& y, sylvite_call* call) {
      return sylvite_filtered_lrelu(c, x, &b, &y, nullptr, &lrelu, call);
    });
  }
  EXPECT_GT(runs(), 200);
}

SYLVITE_ON_EVERY_BACKEND(Options);

}  // namespace
}  // namespace sylvite::test
