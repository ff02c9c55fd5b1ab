#include "tests/filtered_lrelu/trial.h"

namespace sylvite::test {
namespace {

// A plane of one or two samples can cancel to nearly nothing.
constexpr double cancelled = 0.02;

}  // namespace

// The gradient jumps at the activation's corners, so data that lands on one is drawn again.
Trial::Data Trial::draw(const reference::FilteredLrelu& op, DType dtype, std::mt19937& random,
                        bool has_bias, const Distributions& distributions) {
  const auto drawn = [&](const Shape& shape, const std::function<double(double)>& distribution) {
    Values values = reference::random_values(reference::count_of(shape), dtype, random);
    if (!distribution) return values;
    std::transform(values.begin(), values.end(), values.begin(), distribution);
    Values stored(values.size());
    reference::store(values, dtype, stored.data());
    return reference::load(stored.data(), dtype, reference::count_of(shape));
  };
  const auto values = [&](const Shape& shape) { return drawn(shape, distributions.inputs); };
  Data data{{},
            {},
            {},
            drawn(op.x_shape, distributions.gradients),
            drawn(op.y_shape(), distributions.gradients)};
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
    : Trial(context, op, dtype, arrangement, draw(op, dtype, random, has_bias, {})) {}

Trial::Trial(const Context& context, const reference::FilteredLrelu& op, DType dtype,
             std::mt19937& random, const Distributions& distributions)
    : Trial(context, op, dtype, Arrangement::dense, draw(op, dtype, random, true, distributions)) {}

Trial::Trial(const Context& context, const reference::FilteredLrelu& op, DType dtype,
             Arrangement arrangement, Data data)
    : context_(context),
      op_(op),
      dtype_(dtype),
      arrangement_(arrangement),
      options_(op.prepared(context)),
      data_(std::move(data)),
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

template <class Call>
void Trial::run(const Call& call, const std::string& variant) const {
  if (variant != in_float32) return context_.run(call, {nullptr, 0, variant});
  context_.set_precision(SYLVITE_PRECISION_HIGHEST);
  context_.run(call);
  context_.set_precision(SYLVITE_PRECISION_HIGH);
}

void Trial::check_forward(const std::string& variant) const {
  const RealTensor y = tensor(op_.y_shape());
  run(forward(y, false), variant);
  EXPECT_TRUE(y.is_near(op_.output(data_.upsampled), cancelled)) << "forward";
}

void Trial::check_forward_with_signs(const std::string& variant) const {
  const RealTensor y = tensor(op_.y_shape());
  run(forward(y, true), variant);
  EXPECT_TRUE(y.is_near(op_.output(data_.upsampled), cancelled)) << "forward with signs";
  EXPECT_FALSE(signs_.read<std::int32_t>().empty());  // Reading checks the guard bytes.
}

void Trial::check_backward(const std::string& variant) const {
  const RealTensor dx = tensor(op_.x_shape);
  run(FilteredLreluBackward{tensor(op_.y_shape(), data_.dy), signs_, dx, options_}, variant);
  EXPECT_TRUE(dx.is_near(op_.backward(data_.dy, op_.slopes(data_.upsampled)), cancelled))
      << "backward";
}

void Trial::check_tangent(const std::string& variant) const {
  const RealTensor dy = tensor(op_.y_shape());
  run(FilteredLreluTangent{tensor(op_.x_shape, data_.dx), signs_, dy, options_}, variant);
  EXPECT_TRUE(dy.is_near(op_.tangent(data_.dx, op_.slopes(data_.upsampled)), cancelled))
      << "tangent";
}

void Trial::check_all() const {
  check_forward();
  check_forward_with_signs();
  check_backward();
  check_tangent();
}

void Trial::check_signs(double margin) const {
  const Values slopes = op_.slopes(data_.upsampled);
  const std::vector<std::uint32_t> words = signs_.read<std::uint32_t>();
  const Values stored = op_.stored_slopes(words.data(), slopes);
  int wrong = 0;
  for (std::size_t i = 0; i < slopes.size(); ++i) {
    wrong += stored[i] != slopes[i] && !op_.is_near_corner(data_.upsampled[i], margin) ? 1 : 0;
  }
  EXPECT_EQ(wrong, 0) << "of " << slopes.size() << " signs";
}

double Trial::forward_error(const std::string& variant, bool with_signs) const {
  const RealTensor y = tensor(op_.y_shape());
  run(forward(y, with_signs), variant);
  return reference::relative_error(y.values(), op_.output(data_.upsampled));
}

double Trial::backward_error(const std::string& variant) const {
  const RealTensor dx = tensor(op_.x_shape);
  run(FilteredLreluBackward{tensor(op_.y_shape(), data_.dy), signs_, dx, options_}, variant);
  return reference::relative_error(dx.values(),
                                   op_.backward(data_.dy, op_.slopes(data_.upsampled)));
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
