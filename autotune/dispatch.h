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
  Setting knobs;  // As the build has them: perhaps only some.
  double size;
};

// The kernels that a workload's call uses, each once.
std::vector<Choice> dispatch(const Context& context, const std::string& op,
                             const std::string& call);

}  // namespace sylvite::tune
