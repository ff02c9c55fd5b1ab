#include "tests/filtered_lrelu/trial.h"

namespace sylvite::test {
namespace {

// A plane of one or two samples can cancel to nearly nothing.
constexpr double cancelled = 0.02;

CallOptions forcing(const std::string& variant) { return {nullptr, 0, variant}; }

}  // namespace

// The gradient jumps at the activation's corners, so data that lands on one is drawn again.
Trial::Data Trial::draw(const reference::FilteredLrelu& op, DType dtype, std::mt19937& random,
                        bool has_bias) {
  const auto values = [&](const Shape& shape) {
    return reference::random_values(reference::count_of(shape), dtype, random);
  };
  Data data{{}, {}, {}, values(op.x_shape), values(op.y_shape())};
  const double margin = dtype == SYLVITE_FLOAT64 ? 1e-13 : 2e-6;
  const auto on_corner = [&](double u) { return u != 0 && op.is_near_corner(u, margin); };
  for (int attempt = 0; attempt < 20; ++attempt) {
    data.x = values(op.x_shape);
    if (has_bias) data.b = values({op.x_shape[1]});
    data.upsampled = op.upsampled(data.x, data.b);
    if (std::none_of(data.upsampled.begin(), data.upsampled.end(), on_corner)) break;
  }
  return data;
}

Trial::Trial(const Context& context, const reference::FilteredLrelu& op, DType dtype,
             std::mt19937& random, Arrangement arrangement, bool has_bias)
    : context_(context),
      op_(op),
      dtype_(dtype),
      arrangement_(arrangement),
      options_(op.prepared(context)),
      data_(draw(op, dtype, random, has_bias)),
      x_(tensor(op.x_shape, data_.x)),
      b_(tensor({op.x_shape[1]}, data_.b)),
      signs_(context, SYLVITE_INT32, options_.output_shapes(x_).signs) {}

RealTensor Trial::tensor(const Shape& shape, const Values& values) const {
  return {context_, dtype_, shape, arrangement_, values};
}

FilteredLrelu Trial::forward(const Tensor& y, bool with_signs) const {
  FilteredLrelu call{x_, y, options_};
  if (!data_.b.empty()) call.b = b_;
  if (with_signs) call.signs = signs_;
  return call;
}

void Trial::check_forward(const std::string& variant) const {
  const RealTensor y = tensor(op_.y_shape());
  context_.run(forward(y, false), forcing(variant));
  EXPECT_TRUE(y.is_near(op_.output(data_.upsampled), cancelled)) << "forward";
}

void Trial::check_forward_with_signs(const std::string& variant) const {
  const RealTensor y = tensor(op_.y_shape());
  context_.run(forward(y, true), forcing(variant));
  EXPECT_TRUE(y.is_near(op_.output(data_.upsampled), cancelled)) << "forward with signs";
  EXPECT_FALSE(signs_.read<std::int32_t>().empty());  // Reading checks the guard bytes.
}

void Trial::check_backward(const std::string& variant) const {
  const RealTensor dx = tensor(op_.x_shape);
  context_.run(FilteredLreluBackward{tensor(op_.y_shape(), data_.dy), signs_, dx, options_},
               forcing(variant));
  EXPECT_TRUE(dx.is_near(op_.backward(data_.dy, op_.slopes(data_.upsampled)), cancelled))
      << "backward";
}

void Trial::check_tangent(const std::string& variant) const {
  const RealTensor dy = tensor(op_.y_shape());
  context_.run(FilteredLreluTangent{tensor(op_.x_shape, data_.dx), signs_, dy, options_},
               forcing(variant));
  EXPECT_TRUE(dy.is_near(op_.tangent(data_.dx, op_.slopes(data_.upsampled)), cancelled))
      << "tangent";
}

void Trial::check_all() const {
  check_forward();
  check_forward_with_signs();
  check_backward();
  check_tangent();
}

std::string Trial::explain_forward() const {
  return context_.explain(forward(tensor(op_.y_shape()), false));
}

std::string Trial::explain_forward_with_signs() const {
  return context_.explain(forward(tensor(op_.y_shape()), true));
}

std::string Trial::explain_backward() const {
  return context_.explain(
      FilteredLreluBackward{tensor(op_.y_shape()), signs_, tensor(op_.x_shape), options_});
}

}  // namespace sylvite::test
