// An operator's `Knobs`, for code that knows specs and knobs only as "name:value,name:value".
#pragma once

#include <string>
#include <vector>

#include "generators/shared/fields.h"
#include "generators/shared/knobs.h"
#include "sylvite/core.hpp"

namespace sylvite::checker {

struct KnobRules {
  std::vector<Knob> (*declared)(const std::string& spec, Backend backend);
  bool (*valid)(const std::string& spec, const std::string& knobs, const DeviceLimits& limits);
};

template <class Spec, class Knobs>
KnobRules rules_of() {
  KnobRules rules{};
  rules.declared = [](const std::string& spec, Backend backend) {
    KnobList list("");
    list.resolve<Knobs>(SpecFields::parse<Spec>(spec), backend);
    return list.declared();
  };
  rules.valid = [](const std::string& spec, const std::string& knobs, const DeviceLimits& limits) {
    const auto parsed = SpecFields::parse<Spec>(spec);
    return KnobList(knobs).resolve<Knobs>(parsed, limits.backend).valid(parsed, limits);
  };
  return rules;
}

}  // namespace sylvite::checker
