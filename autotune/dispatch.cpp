#include "autotune/dispatch.h"

#include <algorithm>

#include "runtime/core/context.h"
#include "runtime/core/device_fit.h"

namespace sylvite::tune {

std::vector<Choice> dispatch(const Context& context, const std::string& op,
                             const std::string& call) {
  const std::unique_ptr<Problem> problem = operator_named(op).problems.timed(context, call);
  sylvite_call request{};
  request.action = SYLVITE_PLAN;
  check(call_without_data(context, *problem, request));

  std::vector<Choice> choices;
  for (const detail::Pick& pick : context.get()->picks) {
    const detail::Kernel& kernel = *pick.kernel;
    const auto same = [&](const Choice& known) { return known.variant == kernel.variant; };
    if (op != pick.operator_name || std::any_of(choices.begin(), choices.end(), same)) continue;
    choices.push_back({kernel.variant, kernel.spec, parse_assignments(kernel.knobs), pick.size,
                       kernel.tuning.timed_on_other_code});
  }
  return choices;
}

detail::Kernel untuned_kernel(const std::string& op, const std::string& variant,
                              const Device& device) {
  for (const detail::Kernel& kernel : built_kernels(op, variant, device)) {
    if (kernel.tuning.is_default() && detail::within_limits(kernel, device)) return kernel;
  }
  return default_kernel(op, variant, device);
}

}  // namespace sylvite::tune
