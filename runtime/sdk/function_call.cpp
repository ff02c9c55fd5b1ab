#include "runtime/sdk/function_call.h"

#include <array>
#include <cstring>

#include "runtime/core/dispatch.h"
#include "runtime/sdk/function_arguments.h"

namespace sylvite::detail {
namespace {

using sdk::Function;
using sdk::Parameter;
using sdk::Role;
using Arguments = std::array<sdk::Argument, sdk::max_parameters>;

// The arguments as kernels will see them.
Arguments declared(Call& call, const Function& function, const sdk::Argument* given,
                   const FunctionArguments& checked) {
  Arguments seen{};
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    const Parameter& parameter = function.parameters[i];
    seen.at(i) = given[i];
    const Tensor*& tensor = seen.at(i).tensor;
    if (parameter.role == Role::output && (tensor || !parameter.optional)) {
      tensor = &call.output(not_null(tensor, parameter.name), parameter.name);
      const Tensor wanted = checked.form_of(i);
      require_form(*tensor, parameter.name, wanted.dtype, wanted.rank, wanted.shape);
    } else if (tensor) {
      tensor = &call.input(*tensor, parameter.name);
    }
    if (!tensor || parameter.any_strides || element_count(*tensor) <= 1) continue;
    const Dimension last = dimension(*given[i].tensor, tensor->rank - 1);
    require(last.extent == 1 || last.stride == 1, parameter.name, " has a stride of ", last.stride,
            " along its last dimension; it must be 1");
  }
  return seen;
}

// False if there is nothing to write.
bool check_for_one_launch(const Function& function, const Arguments& seen) {
  const char* empty = nullptr;
  bool writes = false;
  for (std::size_t i = 0; i < function.parameters.size() && seen.at(i).tensor; ++i) {
    const Parameter& parameter = function.parameters[i];
    const Tensor& tensor = *seen.at(i).tensor;
    const int64_t count = element_count(tensor);
    if (count > INT32_MAX || byte_range(tensor).size() > max_buffer_bytes) {
      fail(SYLVITE_LIMIT_EXCEEDED, parameter.name, " spans 2 GiB or more");
    }
    if (count == 0) empty = parameter.name;
    writes |= count > 0 && parameter.role == Role::output;
  }
  require(!writes || !empty, empty, " is empty, but an output is not");
  return writes;
}

Picked pick_form(Call& call, const Catalog& catalog, const Function& function, double size,
                 const FunctionArguments& checked) {
  const auto judge = [&](const char* variant) {
    for (const sdk::Form& form : function.forms) {
      if (std::strcmp(form.variant, variant) == 0) return checked.judge(form);
    }
    return Fit::unrelated();
  };
  const auto verdict = [](const void* state, const char* variant, const void*, bool) {
    return (*static_cast<decltype(&judge)>(state))(variant);
  };
  return pick(call, catalog, size, {verdict, &judge});
}

void launch_one_kernel(Call& call, const Catalog& catalog, const Function& function,
                       const Arguments& seen, const FunctionArguments& checked) {
  if (!check_for_one_launch(function, seen)) return;
  std::size_t first_output = 0;
  while (function.parameters[first_output].role != Role::output) ++first_output;
  const auto size = static_cast<double>(element_count(*seen.at(first_output).tensor));
  const Picked picked = pick_form(call, catalog, function, size, checked);
  if (!call.start()) return;

  std::array<Tensor, sdk::max_parameters> buffers;
  std::array<double, sdk::max_parameters> scalars{};
  std::array<bool, sdk::max_parameters> is_set{};
  is_set.fill(true);
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    const Parameter& parameter = function.parameters[i];
    if (!parameter.is_tensor()) {
      scalars.at(parameter.slot) = seen.at(i).scalar;
      continue;
    }
    Tensor& tensor = buffers.at(parameter.slot) = *seen.at(i).tensor;
    // The stride of a lone element may be anything, and generated code insists on 1.
    if (tensor.rank > 0 && tensor.shape[tensor.rank - 1] == 1) tensor.strides[tensor.rank - 1] = 1;
  }
  launch(call.context(), *picked.kernel,
         {function.name, buffers.data(), is_set.data(), scalars.data(), is_set.data()},
         {picked.values->registers(), !call.running()});
}

}  // namespace

sylvite_status call_function(const Catalog& catalog, std::size_t function,
                             const sdk::Argument* arguments, sylvite_context* context,
                             sylvite_call* request) {
  return run_call(context, request, [&](Call& call) {
    if (catalog.abi != sdk::abi_version) {
      fail(SYLVITE_UNAVAILABLE,
           "the operator was built with another release of sylvite; build it "
           "again with " SYLVITE_VERSION);
    }
    const Function& called = catalog.functions[function];
    const FunctionArguments checked(called, arguments);
    const Arguments seen = declared(call, called, arguments, checked);
    if (!call.running()) call.note_workload(catalog.operator_name, checked.workload());
    if (!called.drive) return launch_one_kernel(call, catalog, called, seen, checked);
    sdk::RunningCall running{&call};
    check(called.drive(&running, seen.data()));
  });
}

}  // namespace sylvite::detail
