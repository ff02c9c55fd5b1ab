// How a driver tells dispatch which variants fit its call, and what it gets back.
#pragma once

#include <type_traits>

#include "sylvite/sdk/catalog.hpp"

namespace sylvite::sdk {

// A driver's verdict on one variant.
struct Fit {
  static Fit yes() { return {true, nullptr}; }
  // A candidate for this step of the call, ruled out; `explain` gives the reason.
  static Fit no(const char* reason) { return {true, reason}; }
  // For another step, type or mode, and not worth a mention.
  static Fit unrelated() { return {false, nullptr}; }

  bool related;
  const char* objection;
};

template <class Spec, class Knobs>
struct Choice {
  const Kernel* kernel;
  Spec spec;
  Knobs knobs;
};

// A driver's function that gives the verdicts, with its types taken out.
struct Judge {
  Fit (*verdict)(const void* state, const char* variant, const void* spec, bool is_forced);
  const void* state;
};

// `judge` maps a Spec to a Fit, and may also take whether the caller forced the variant. It must
// outlive the result.
template <class Spec, class Callable>
Judge judge_of(const Callable& judge) {
  return {[](const void* state, const char* /*variant*/, const void* spec,
             [[maybe_unused]] bool is_forced) -> Fit {
            const auto& own = *static_cast<const Callable*>(state);
            if constexpr (std::is_invocable_v<Callable, const Spec&>) {
              return own(*static_cast<const Spec*>(spec));
            } else {
              return own(*static_cast<const Spec*>(spec), is_forced);
            }
          },
          &judge};
}

// The variants of one operator. The build writes `<operator>_variants()`, which returns this.
template <class Spec, class Knobs>
struct VariantsOf {
  const Catalog* catalog;
};

}  // namespace sylvite::sdk
