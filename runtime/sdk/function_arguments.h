// A call's inputs and scalars, checked against the description of its function.
#pragma once

#include <array>
#include <string>

#include "runtime/core/catalog.h"

namespace sylvite::detail {

// The values of a function's sizes, and of its scalars in the places of their parameters.
struct Bindings {
  std::array<double, sdk::max_parameters> sizes{}, scalars{};

  // A dense view with no data. Refuses an extent that is negative or absurdly large.
  [[nodiscard]] Tensor layout(const sdk::Parameter& parameter, DType dtype) const;
  // Whether the scalars that the form has compiled in have these values.
  [[nodiscard]] bool agree_with(const sdk::Form& form) const;
};

void check_scalar(const sdk::Parameter& parameter, double value);

class FunctionArguments {
 public:
  // Looks at no output.
  FunctionArguments(const sdk::Function& function, const sdk::Argument* arguments);

  // The type and shape that the tensor of this parameter must have.
  [[nodiscard]] Tensor form_of(std::size_t parameter) const;
  [[nodiscard]] Fit judge(const sdk::Form& form) const;
  // As "field:value,field:value".
  [[nodiscard]] std::string workload() const;

 private:
  void bind_sizes();
  void choose_types();
  // The first input whose type is not the form's, or the number of parameters.
  [[nodiscard]] std::size_t first_misfit(const sdk::Form& form) const;

  const sdk::Function* function_;
  const sdk::Argument* arguments_;
  Bindings bindings_;
  const sdk::Form* form_ = nullptr;  // The first that fits.
};

}  // namespace sylvite::detail
