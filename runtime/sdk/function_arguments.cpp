#include "runtime/sdk/function_arguments.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <set>

#include "runtime/core/error.h"
#include "runtime/core/tensor.h"

namespace sylvite::detail {
namespace {

using sdk::Extent;
using sdk::Form;
using sdk::Parameter;
using sdk::Role;

std::string shape_text(const Parameter& parameter) {
  std::string text;
  for (const Extent& extent : parameter.shape)
    text += concat(text.empty() ? "" : ", ", extent.text);
  return '[' + text + ']';
}

std::string number_text(double value) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.precision(15);
  text << value;
  return text.str();
}

}  // namespace

Tensor Bindings::layout(const Parameter& parameter, DType dtype) const {
  std::array<int64_t, SYLVITE_MAX_RANK> shape{};
  for (std::size_t d = 0; d < parameter.shape.size(); ++d) {
    const double extent = parameter.shape[d].evaluate(sizes.data(), scalars.data());
    if (extent < 0 || extent >= 0x1p53) {
      fail(SYLVITE_INVALID_ARGUMENT, parameter.name, " would have ", parameter.shape[d].text, " = ",
           number_text(extent), " elements along dimension ", d);
    }
    shape.at(d) = static_cast<int64_t>(extent);
  }
  return sylvite_tensor_dense(nullptr, SYLVITE_CPU, dtype, static_cast<int>(parameter.shape.size()),
                              shape.data());
}

bool Bindings::agree_with(const Form& form) const {
  return std::all_of(form.fixed.begin(), form.fixed.end(), [&](const sdk::FixedScalar& fixed) {
    return scalars.at(fixed.parameter) == fixed.value;
  });
}

void check_scalar(const Parameter& parameter, double value) {
  // A real number with no stated range may be anything, a NaN too.
  const bool unbounded = std::isinf(parameter.least) && std::isinf(parameter.most);
  if (!unbounded && (std::isnan(value) || value < parameter.least || value > parameter.most)) {
    fail(SYLVITE_INVALID_ARGUMENT, parameter.name, " is ", number_text(value), "; the range is ",
         number_text(parameter.least), " to ", number_text(parameter.most));
  }
  require(parameter.role == Role::real || value == std::floor(value), parameter.name, " is ", value,
          "; it must be a whole number");
}

FunctionArguments::FunctionArguments(const sdk::Function& function, const sdk::Argument* arguments)
    : function_(&function), arguments_(arguments) {
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    if (function.parameters[i].is_tensor()) continue;
    check_scalar(function.parameters[i], arguments[i].scalar);
    bindings_.scalars.at(i) = arguments[i].scalar;
  }
  bind_sizes();
  choose_types();
  for (std::size_t i = 0; function.parameters[i].role == Role::input; ++i) {
    const Tensor* given = arguments[i].tensor;
    if (!given) continue;
    const Tensor wanted = form_of(i);
    if (same_shape(*given, wanted)) continue;
    fail(SYLVITE_INVALID_ARGUMENT, function.parameters[i].name, " is ", Described{given},
         "; its shape is ", shape_text(function.parameters[i]), ", so it must be ",
         Described{&wanted});
  }
}

// The inputs come first, and an output always follows them.
void FunctionArguments::bind_sizes() {
  std::bitset<sdk::max_parameters> bound;
  for (std::size_t i = 0; function_->parameters[i].role == Role::input; ++i) {
    const Parameter& parameter = function_->parameters[i];
    const Tensor* given = arguments_[i].tensor;
    require(given || parameter.optional, parameter.name, " is null");
    if (!given) continue;
    validate(*given, parameter.name);
    if (given->rank != static_cast<int>(parameter.shape.size())) {
      fail(SYLVITE_INVALID_ARGUMENT, parameter.name, " is ", Described{given},
           "; its shape must be ", shape_text(parameter));
    }
    for (int d = 0; d < given->rank; ++d) {
      const int size = parameter.shape[d].size;
      if (size < 0 || bound[size]) continue;
      bound.set(size);
      bindings_.sizes.at(size) = static_cast<double>(given->shape[d]);
    }
  }
}

std::size_t FunctionArguments::first_misfit(const Form& form) const {
  for (std::size_t i = 0; function_->parameters[i].role == Role::input; ++i) {
    if (arguments_[i].tensor && arguments_[i].tensor->dtype != form.types[i]) return i;
  }
  return function_->parameters.size();
}

void FunctionArguments::choose_types() {
  // The input to blame is the first that no form takes together with those before it.
  std::size_t blamed = 0;
  for (const Form& form : function_->forms) {
    blamed = std::max(blamed, first_misfit(form));
    if (const Fit fit = judge(form); fit.related && !fit.objection) {
      form_ = &form;
      return;
    }
  }
  if (function_->forms.empty() || blamed == function_->parameters.size()) {
    fail(SYLVITE_UNAVAILABLE, "this build has no variant of ", function_->name,
         " that takes these scalars");
  }
  std::set<DType> allowed;
  for (const Form& form : function_->forms) {
    if (first_misfit(form) == blamed) allowed.insert(form.types[blamed]);
  }
  std::string names;
  for (const DType type : allowed) names += concat(names.empty() ? "" : " or ", name_of(type));
  fail(SYLVITE_INVALID_ARGUMENT, function_->parameters[blamed].name, " is ",
       Described{arguments_[blamed].tensor}, "; it must be ", names);
}

Fit FunctionArguments::judge(const Form& form) const {
  if (first_misfit(form) < function_->parameters.size()) return Fit::unrelated();
  // The outputs already have the types of the first form that fits.
  for (std::size_t i = 0; form_ && i < function_->parameters.size(); ++i) {
    const bool is_output = function_->parameters[i].role == Role::output;
    if (is_output && form.types[i] != form_->types[i]) return Fit::unrelated();
  }
  return bindings_.agree_with(form) ? Fit::yes() : Fit::no("it is compiled for other scalars");
}

Tensor FunctionArguments::form_of(std::size_t parameter) const {
  return bindings_.layout(function_->parameters[parameter], form_->types[parameter]);
}

std::string FunctionArguments::workload() const {
  Assignments fields = parse_assignments(form_->spec);
  fields["function"] = function_->name;
  for (std::size_t i = 0; i < function_->sizes.size(); ++i) {
    fields[function_->sizes[i]] = number_text(bindings_.sizes.at(i));
  }
  for (std::size_t i = 0; i < function_->parameters.size(); ++i) {
    const Parameter& parameter = function_->parameters[i];
    if (!parameter.is_tensor()) fields[parameter.name] = number_text(bindings_.scalars.at(i));
  }
  std::string text;
  for (const auto& [name, value] : fields)
    text += concat(text.empty() ? "" : ",", name, ':', value);
  return text;
}

}  // namespace sylvite::detail
