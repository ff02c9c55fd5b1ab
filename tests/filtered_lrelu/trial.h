// One configuration of filtered_lrelu on random data, with every pass checked against fp64.
#pragma once

#include <functional>
#include <string>

#include "runtime/check/filtered_lrelu/reference.h"
#include "tests/support/backend_test.h"
#include "tests/support/real_tensor.h"

namespace sylvite::test {

class FilteredLreluTest : public BackendTest {
 protected:
  std::mt19937 random{4};
};

class Trial {
 public:
  Trial(const Context& context, const reference::FilteredLrelu& op, DType dtype,
        std::mt19937& random, Arrangement arrangement = Arrangement::dense, bool has_bias = true);

  // Dense tensors, whose values are these functions of normally distributed ones.
  struct Distributions {
    std::function<double(double)> inputs, gradients;
  };
  Trial(const Context& context, const reference::FilteredLrelu& op, DType dtype,
        std::mt19937& random, const Distributions& distributions);

  // In place of a variant's name: whichever dispatch takes at the highest precision.
  static inline const std::string in_float32 = "float32";

  // Each takes the name of a variant to force, or nothing.
  void check_forward(const std::string& variant = "") const;
  void check_forward_with_signs(const std::string& variant = "") const;
  // These two read the signs that the one above wrote.
  void check_backward(const std::string& variant = "") const;
  void check_tangent(const std::string& variant = "") const;
  void check_all() const;
  // The stored signs, but for samples within `margin` of a corner of the activation.
  void check_signs(double margin) const;

  [[nodiscard]] double forward_error(const std::string& variant, bool with_signs) const;
  [[nodiscard]] double backward_error(const std::string& variant) const;

  [[nodiscard]] std::string explain_forward() const;
  [[nodiscard]] std::string explain_forward_with_signs() const;
  [[nodiscard]] std::string explain_backward() const;

 private:
  [[nodiscard]] RealTensor tensor(const Shape& shape, const Values& values = {}) const;
  [[nodiscard]] FilteredLrelu forward(const Tensor& y, bool with_signs) const;

  template <class Call>
  void run(const Call& call, const std::string& variant) const;

  Context context_;
  reference::FilteredLrelu op_;
  DType dtype_;
  Arrangement arrangement_;
  FilteredLreluOptions options_;

  struct Data {
    Values x, b, upsampled, dx, dy;
  };
  static Data draw(const reference::FilteredLrelu& op, DType dtype, std::mt19937& random,
                   bool has_bias, const Distributions& distributions);
  Trial(const Context& context, const reference::FilteredLrelu& op, DType dtype,
        Arrangement arrangement, Data data);
  Data data_;
  RealTensor x_, b_;
  GuardedTensor signs_;
};

}  // namespace sylvite::test
