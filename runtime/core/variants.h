// Dispatch in a driver's own types. The build writes `<operator>_variants()`, which returns these.
#pragma once

#include <algorithm>
#include <optional>

#include "runtime/core/dispatch.h"
#include "runtime/core/registry.h"

namespace sylvite::detail {

template <class Spec, class Knobs>
class Variants {
 public:
  using Choice = sdk::Choice<Spec, Knobs>;

  explicit Variants(const Catalog& catalog) : catalog_(&catalog) {}

  // `judge` maps a Spec to a Fit, and may also take whether the caller forced the variant.
  // `size` places this call among the tuned workloads.
  template <class Judge>
  std::optional<Choice> try_choose(Call& call, double size, const Judge& judge) const {
    const auto picked = try_pick(call, *catalog_, size, sdk::judge_of<Spec>(judge));
    return picked ? std::optional(choice_of(*picked)) : std::nullopt;
  }

  template <class Judge>
  Choice choose(Call& call, double size, const Judge& judge) const {
    return choice_of(pick(call, *catalog_, size, sdk::judge_of<Spec>(judge)));
  }

  // Whether the call forces a variant whose Spec passes `test`.
  template <class Test>
  [[nodiscard]] bool forces_any(const Call& call, const Test& test) const {
    const auto& variants = registered_variants(*catalog_, call.device().backend);
    return std::any_of(variants.begin(), variants.end(), [&](const RegisteredVariant& variant) {
      return call.is_forced(variant.name) && test(*static_cast<const Spec*>(variant.spec()));
    });
  }

 private:
  static Choice choice_of(const Picked& picked) {
    return {picked.kernel, *static_cast<const Spec*>(picked.values->spec()),
            *static_cast<const Knobs*>(picked.values->knobs())};
  }

  const Catalog* catalog_;
};

}  // namespace sylvite::detail
