#include "runtime/core/knob_values.h"

#include <stdexcept>

namespace sylvite::detail {

KnobValues::KnobValues(const sdk::KnobRules& rules, const char* spec, const char* knobs,
                       Backend backend)
    : rules_(&rules), spec_(rules.spec_bytes), knobs_(rules.knobs_bytes) {
  const auto add = [](void* state, const char* name, int value, int default_value,
                      const int* allowed, std::size_t count) {
    auto& self = *static_cast<KnobValues*>(state);
    self.declared_.push_back({name, value, default_value, {allowed, allowed + count}});
    if (self.declared_.back().name == "registers") self.registers_ = value;
  };
  const char* objection =
      rules.read(spec, knobs, backend, spec_.data(), knobs_.data(), {add, this});
  if (objection) throw std::invalid_argument(objection);
}

bool KnobValues::valid(const DeviceLimits& limits) const {
  return rules_->valid(spec(), knobs(), limits);
}

}  // namespace sylvite::detail
