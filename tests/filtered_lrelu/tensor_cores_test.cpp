// The variants for tensor cores. A CPU runs the portable form of some, if they are forced.
#include "generators/filtered_lrelu/spec.h"
#include "runtime/check/filtered_lrelu/stylegan3.h"
#include "runtime/core/context.h"
#include "tests/filtered_lrelu/trial.h"

namespace sylvite::test {
namespace {

using filtered_lrelu::Method;
using filtered_lrelu::Signs;
using filtered_lrelu::Spec;
using reference::Network;

const std::string forward_variant = "filtered_lrelu_mma_u2d2_rank1x1_f16_none";
const std::string exact_variant = "filtered_lrelu_mma_u2d2_rank1x1_f16_write";
const std::string fast_variant = exact_variant + "_fast";
const std::string read_variant = "filtered_lrelu_mma_u2d2_rank1x1_f16_read";

class TensorCores : public FilteredLreluTest {
 protected:
  void SetUp() override {
    FilteredLreluTest::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    const std::vector<BuiltVariant> built = built_variants(context(), "filtered_lrelu");
    const auto is_forward = [](const BuiltVariant& each) { return each.name == forward_variant; };
    if (std::none_of(built.begin(), built.end(), is_forward)) {
      GTEST_SKIP() << context().device().name << " has no tensor cores";
    }
  }

  // One of StyleGAN3-T's layers with up 2, on a small input.
  static reference::FilteredLrelu small_layer() {
    reference::FilteredLrelu op = reference::stylegan3_layer(Network::t, 8, 1).op;
    op.x_shape = {1, 2, 70, 86};
    return op;
  }

  // A context of its own, which dispatch takes for an H100's even where the portable form runs.
  [[nodiscard]] Context posing(sylvite_precision precision) const {
    Context own(context().device().id);
    own.set_precision(precision);
    if (own.device().backend != SYLVITE_CPU) return own;
    own.get()->device = {SYLVITE_CUDA, "cuda:0", "a GPU", "sm_90", 1, 1U << 30, 1024, 64 * 1024};
    return own;
  }

  // What dispatch says of a forward pass that writes signs.
  static std::string plan(const Context& where, const reference::FilteredLrelu& op) {
    const FilteredLreluOptions options = op.prepared(Context("cpu"));
    const auto placed = [&](DType dtype, const Shape& shape) {
      Tensor tensor = view(nullptr, dtype, shape);
      tensor.location = where.device().backend;
      return tensor;
    };
    const Tensor x = placed(SYLVITE_FLOAT16, op.x_shape);
    const auto shapes = options.output_shapes(x);
    FilteredLrelu call{x, placed(SYLVITE_FLOAT16, shapes.y), options};
    call.signs = placed(SYLVITE_UINT32, shapes.signs);
    return where.explain(call);
  }
};

// With `mirrored`, the variant is the configuration's backward pass.
reference::FilteredLrelu configuration(const Spec& spec, bool mirrored, int round,
                                       std::mt19937& random) {
  reference::FilteredLrelu op{{round == 1 ? 2 : 1, round < 3 ? 2 : 1, 0, 0}, {}, {}};
  op.fu =
      reference::random_low_pass(spec.up_size() - (round % 4 == 2 ? 1 : 0), spec.up_terms, random);
  op.fd = reference::random_low_pass(spec.down_size() - (round % 4 == 3 ? 3 : 0), spec.down_terms,
                                     random);
  op.up = spec.up;
  op.down = spec.down;
  op.flip = round % 3 == 0;
  op.slope = std::array{0.2, spec.signs == Signs::write ? 0.2 : 0.0, 0.5}.at(round % 3);
  op.clamp = round % 4 == 1 ? INFINITY : 0.75;
  if (mirrored) {
    std::swap(op.fu, op.fd);
    std::swap(op.up, op.down);
  }
  return op;
}

TEST_P(TensorCores, EveryVariantAtEveryPhaseAndAlignment) {
  // Of x. The last ones have several strips, several runs, and steps that lie wholly inside.
  constexpr std::array<std::array<int, 2>, 9> sizes{
      {{9, 10}, {12, 11}, {17, 27}, {27, 16}, {40, 32}, {31, 34}, {150, 14}, {11, 131}, {70, 230}}};
  for (const BuiltVariant& variant : built_variants(context(), "filtered_lrelu")) {
    const auto spec = SpecFields::parse<Spec>(variant.spec);
    if (!spec.on_tensor_cores()) continue;
    const bool is_tangent = spec.signs == Signs::read && (spec.up == 4 || spec.down_terms > 1);
    for (int round = 0; round < static_cast<int>(sizes.size()); ++round) {
      SCOPED_TRACE(variant.name + ", round " + std::to_string(round));
      reference::FilteredLrelu op =
          configuration(spec, spec.signs == Signs::read && !is_tangent, round, random);
      op.x_shape[2] = sizes.at(round)[0];
      op.x_shape[3] = sizes.at(round)[1];
      const int pad = std::array{12, 17, -4}.at(round < 3 ? 0 : round % 3);
      op.padding = {pad + round % 4, 13, pad + (round + round / 4) % 4, 14};
      // The dense ones have even widths, so that whole words are read and written.
      const Arrangement arrangement = arrangements.at(round < 4 ? round : 0);
      if (round >= 4 && round != 7 && op.y_shape()[3] % 2 != 0) op.padding.x1 += op.down;

      const Trial trial(context(), op, reference::dtype_of(spec.type), random, arrangement,
                        round != 4);
      if (spec.signs == Signs::none) {
        trial.check_forward(variant.name);
      } else if (spec.signs == Signs::write) {
        trial.check_forward_with_signs(variant.name);
        const double exact_margin = spec.type == Element::bf16 ? 1e-4 : 3e-6;
        trial.check_signs(spec.method == Method::fast_signs ? 4e-3 : exact_margin);
      } else {
        trial.check_forward_with_signs(Trial::in_float32);
        is_tangent ? trial.check_tangent(variant.name) : trial.check_backward(variant.name);
      }
    }
  }
}

TEST_P(TensorCores, EveryPairingOfPathsAgrees) {
  reference::FilteredLrelu op = small_layer();
  op.clamp = 2;
  const Trial trial(context(), op, SYLVITE_FLOAT16, random);
  for (const std::string& forward : {exact_variant, Trial::in_float32}) {
    trial.check_forward_with_signs(forward);
    for (const std::string& derivative : {read_variant, Trial::in_float32}) {
      SCOPED_TRACE(testing::Message() << forward << " and " << derivative);
      trial.check_backward(derivative);
      trial.check_tangent(derivative);
    }
  }
}

TEST_P(TensorCores, FastSignsKeepTheirOwnBound) {
  const Trial trial(context(), small_layer(), SYLVITE_FLOAT16, random);
  trial.check_forward_with_signs(fast_variant);
  EXPECT_LT(trial.backward_error(read_variant), 2e-2);
  EXPECT_LT(trial.backward_error(Trial::in_float32), 2e-2);
}

TEST_P(TensorCores, InputsAtTheEndsOfFloat16DoNotOverflow) {
  for (const double clamp : {256.0, double{INFINITY}}) {
    reference::FilteredLrelu op = small_layer();
    op.clamp = clamp;
    op.gain = clamp == 256 ? std::sqrt(2.0) : 0.2;  // The true output must be finite.
    const auto extreme = [](double normal) { return normal < 0 ? -65504.0 : 65504.0; };
    const Trial trial(context(), op, SYLVITE_FLOAT16, random, {extreme, extreme});
    // Under the clamp, a sample that cancels to nearly nothing has the error of its huge terms.
    const double tolerance = clamp == 256 ? 1e-2 : 1e-3;
    EXPECT_LT(trial.forward_error(forward_variant, false), tolerance) << clamp;
    EXPECT_LT(trial.forward_error(exact_variant, true), 1e-3) << clamp;
  }
}

TEST_P(TensorCores, SmallInputsAndTinyGradientsKeepTheBound) {
  const auto times = [](double scale) { return [scale](double normal) { return scale * normal; }; };
  const Trial trial(context(), small_layer(), SYLVITE_FLOAT16, random, {times(1e-3), times(1e-4)});
  trial.check_forward(forward_variant);
  trial.check_forward_with_signs(exact_variant);
  trial.check_backward(read_variant);
}

TEST_P(TensorCores, ThePrecisionChoosesTheKernel) {
  if (!detail::is_built(SYLVITE_CUDA)) GTEST_SKIP() << "this build has no CUDA back end";
  const auto says = [&](sylvite_precision precision, const std::string& words) {
    const std::string text = plan(posing(precision), small_layer());
    EXPECT_NE(text.find(words), std::string::npos) << text;
  };
  says(SYLVITE_PRECISION_FAST, "using " + fast_variant + " ");
  says(SYLVITE_PRECISION_HIGH, "using " + exact_variant + " ");
  says(SYLVITE_PRECISION_HIGHEST, "using filtered_lrelu_u2d2t6_f16_write ");
  says(SYLVITE_PRECISION_HIGHEST, exact_variant + ": the precision is highest");
}

TEST_P(TensorCores, WhatWouldPassTheBoundTakesTheOtherKernelAndSaysWhy) {
  if (!detail::is_built(SYLVITE_CUDA)) GTEST_SKIP() << "this build has no CUDA back end";
  using Op = reference::FilteredLrelu;
  const auto refused = [&](const std::string& reason, void (*change)(Op&)) {
    Op op = small_layer();
    change(op);
    const std::string text = plan(posing(SYLVITE_PRECISION_HIGH), op);
    EXPECT_NE(text.find(exact_variant + ": " + reason), std::string::npos) << text;
    EXPECT_NE(text.find("using filtered_lrelu_u2d2t6_f16_write "), std::string::npos) << text;
  };
  refused("the slope", [](Op& op) { op.slope = 0; });
  refused("the slope", [](Op& op) { op.slope = 0.9; });
  refused("the planes", [](Op& op) { op.x_shape[2] = 15; });
  refused("the gain", [](Op& op) { op.gain = 1000; });
  refused("the clamp", [](Op& op) { op.clamp = 1e-5; });
  refused("the taps", [](Op& op) { op.gain = 1e-6, op.clamp = INFINITY; });
  refused("fd is not a low-pass", [](Op& op) {
    for (std::size_t i = 0; i < op.fd.values.size(); i += 2) op.fd.values[i] *= -1;
  });
}

SYLVITE_ON_EVERY_BACKEND(TensorCores);

}  // namespace
}  // namespace sylvite::test
