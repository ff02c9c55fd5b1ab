// An operator's `Knobs`, for code that knows specs and knobs only as "name:value,name:value".
#pragma once

#include <string>
#include <vector>

#include "runtime/core/knob_values.h"

namespace sylvite::checker {

// Both throw std::invalid_argument for a field, a knob or a value that is not declared.
struct KnobRules {
  const sdk::KnobRules* rules;

  [[nodiscard]] std::vector<Knob> declared(const std::string& spec, Backend backend) const {
    return detail::KnobValues(*rules, spec.c_str(), "", backend).declared();
  }
  [[nodiscard]] bool valid(const std::string& spec, const std::string& knobs,
                           const DeviceLimits& limits) const {
    return detail::KnobValues(*rules, spec.c_str(), knobs.c_str(), limits.backend).valid(limits);
  }
};

}  // namespace sylvite::checker
