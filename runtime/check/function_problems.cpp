#include "runtime/check/function_problems.h"

#include <HalideRuntime.h>

#include <list>

#include "runtime/check/function_workload.h"
#include "runtime/check/real_values.h"
#include "runtime/sdk/function_call.h"

namespace sylvite::checker {
namespace {

using detail::element_count;
using detail::element_size;
using detail::host_address;

bool is_real(DType dtype) { return dtype >= SYLVITE_FLOAT16; }

void fill_with_noise(const Tensor& tensor, const sdk::Parameter& parameter, std::mt19937& random) {
  const bool bounded = std::isfinite(parameter.least) && std::isfinite(parameter.most);
  if (is_real(tensor.dtype) && !bounded) return reference::fill_randomly(tensor, random);
  if (is_real(tensor.dtype)) {
    reference::Values values(element_count(tensor));
    std::uniform_real_distribution<double> uniform(parameter.least, parameter.most);
    for (double& value : values) value = uniform(random);
    return reference::store(values, tensor.dtype, host_address(tensor));
  }
  // With no range, the values stay small enough that a sum of many of them does not overflow.
  std::uniform_int_distribution<std::int64_t> uniform(
      bounded ? static_cast<std::int64_t>(parameter.least) : 0,
      bounded ? static_cast<std::int64_t>(parameter.most) : INT16_MAX);
  for (std::int64_t i = 0; i < element_count(tensor); ++i) {
    const std::int64_t value = uniform(random);
    std::memcpy(host_address(tensor) + i * element_size(tensor), &value, element_size(tensor));
  }
}

class FunctionProblem : public Problem {
 public:
  FunctionProblem(const sdk::Operator& described, const FunctionWorkload& workload)
      : described_(&described), work_(workload) {
    for (std::size_t i = 0; i < parameters().size() && parameters()[i].is_tensor(); ++i) {
      (parameters()[i].role == sdk::Role::input ? inputs : outputs)
          .push_back(work_.bindings.layout(parameters()[i], work_.form->types[i]));
    }
  }

  void prepare(const Tensors& in) override {
    std::mt19937 random(1);
    for (std::size_t i = 0; i < in.size(); ++i) fill_with_noise(in[i], parameters()[i], random);

    std::array<Tensor, sdk::max_parameters> buffers{};
    std::array<double, sdk::max_parameters> scalars{};
    std::array<bool, sdk::max_parameters> is_set{};
    is_set.fill(true);
    expected_.clear();
    memory_.clear();
    for (std::size_t i = 0; i < parameters().size(); ++i) {
      const sdk::Parameter& parameter = parameters()[i];
      if (!parameter.is_tensor()) {
        scalars.at(parameter.slot) = work_.bindings.scalars.at(i);
      } else if (parameter.role == sdk::Role::input) {
        buffers.at(parameter.slot) = for_reference(in[i], parameter);
      } else {
        buffers.at(parameter.slot) =
            expected_.emplace_back(for_reference(outputs[expected_.size()], parameter));
      }
    }
    const Context cpu("cpu");
    detail::launch(
        *cpu.get(), reference_kernel(),
        {work_.function->name, buffers.data(), is_set.data(), scalars.data(), is_set.data()}, {});
  }

  sylvite_status call(sylvite_context* context, sylvite_call* request, const Tensors& in,
                      const Tensors& out) const override {
    std::array<sdk::Argument, sdk::max_parameters> arguments{};
    for (std::size_t i = 0; i < parameters().size(); ++i) {
      arguments.at(i).scalar = work_.bindings.scalars.at(i);
      if (parameters()[i].is_tensor())
        arguments.at(i).tensor = i < in.size() ? &in[i] : &out[i - in.size()];
    }
    return detail::call_function(*described_->catalog, work_.index, arguments.data(), context,
                                 request);
  }

  [[nodiscard]] std::string mismatch(const Tensors& out) const override {
    for (std::size_t i = 0; i < out.size(); ++i) {
      const char* name = parameters()[inputs.size() + i].name;
      const std::int64_t count = element_count(out[i]);
      if (!is_real(out[i].dtype)) {
        const auto bytes = static_cast<std::size_t>(count * element_size(out[i]));
        if (std::memcmp(host_address(out[i]), host_address(expected_[i]), bytes) == 0) continue;
        return detail::concat(name, " differs from the unscheduled algorithm's");
      }
      const double error = reference::relative_error(reference::load(out[i], count),
                                                     reference::load(expected_[i], count));
      if (error <= std::max(work_.function->tolerance, reference::tolerance_of(out[i].dtype))) {
        continue;
      }
      return detail::concat("the relative error of ", name, " is ", error);
    }
    return "";
  }

 private:
  [[nodiscard]] const sdk::Span<sdk::Parameter>& parameters() const {
    return work_.function->parameters;
  }

  [[nodiscard]] const detail::Kernel& reference_kernel() const {
    return *std::find_if(described_->references.begin(), described_->references.end(),
                         [&](const detail::Kernel& kernel) {
                           return std::strcmp(kernel.variant, work_.form->variant) == 0;
                         });
  }

  [[nodiscard]] bool reference_takes_float64(const sdk::Parameter& parameter) const {
    const detail::Kernel& kernel = reference_kernel();
    const halide_filter_metadata_t& signature = *kernel.metadata();
    // The first argument is the context, which has no slot.
    for (int i = 1; i < signature.num_arguments; ++i) {
      const halide_filter_argument_t& argument = signature.arguments[i];
      if (argument.kind != halide_argument_kind_input_scalar &&
          kernel.signature.slots[i - 1] == parameter.slot) {
        return argument.type == halide_type_of<double>();
      }
    }
    return false;
  }

  // The manifest may have one reference in float64 serve the variants of every floating-point type.
  Tensor for_reference(const Tensor& tensor, const sdk::Parameter& parameter) {
    const bool widens = is_real(tensor.dtype) && reference_takes_float64(parameter);
    if (tensor.data && !widens) return tensor;
    const std::int64_t count = element_count(tensor);
    // A double has room for an element of any type.
    reference::Values& values = memory_.emplace_back(tensor.data ? reference::load(tensor, count)
                                                                 : reference::Values(count));
    return sylvite_tensor_dense(values.data(), SYLVITE_CPU, widens ? SYLVITE_FLOAT64 : tensor.dtype,
                                tensor.rank, tensor.shape);
  }

  const sdk::Operator* described_;
  FunctionWorkload work_;
  std::list<reference::Values> memory_;
  Tensors expected_;
};

}  // namespace

ProblemFactory function_problems(const sdk::Operator& described) {
  ProblemFactory factory;
  factory.timed = [&described](const Context& /*context*/, const std::string& workload) {
    return std::make_unique<FunctionProblem>(
        described, FunctionWorkload(*described.catalog, parse_assignments(workload)));
  };
  factory.awkward = [&described](const Context& /*context*/, const std::string& workload) {
    Problems problems;
    for (const FunctionWorkload& small : awkward_workloads(*described.catalog, workload)) {
      problems.push_back(std::make_unique<FunctionProblem>(described, small));
    }
    return problems;
  };
  return factory;
}

}  // namespace sylvite::checker
