// Which kernels the library would use for a call.
#pragma once

#include <string>
#include <vector>

#include "autotune/task.h"
#include "runtime/check/build_info.h"

namespace sylvite::tune {

struct Choice {
  std::string variant;
  std::string spec;
  Setting knobs;  // Empty for the defaults. A record may leave some out.
  double size;
  bool timed_on_other_code;  // Whether the knobs come from a record that was.
};

// The kernels that a workload's call uses, each once.
std::vector<Choice> dispatch(const Context& context, const std::string& op,
                             const std::string& call);

// What the device gets with no tuning: the default, or the fallback if the default does not fit.
detail::Kernel untuned_kernel(const std::string& op, const std::string& variant,
                              const Device& device);

}  // namespace sylvite::tune
