// Dispatch: the first variant of the manifest that fits the call, with its best tuning.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "generators/common/fields.h"
#include "runtime/core/call.h"
#include "runtime/core/tuning_choice.h"
#include "schedules/common/knobs.h"

namespace sylvite::detail {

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
class Variants {
 public:
  struct Choice {
    const Kernel* kernel;
    Spec spec;
    Knobs knobs;
  };

  explicit Variants(const Catalog& catalog) : operator_name_(catalog.operator_name) {
    for (const Kernel& kernel : catalog.kernels) {
      std::vector<Variant>& variants = by_backend_.at(kernel.backend);
      auto variant = std::find_if(variants.begin(), variants.end(), [&](const Variant& known) {
        return known.name == kernel.variant;
      });
      if (variant == variants.end()) {
        const auto spec = SpecFields::parse<Spec>(kernel.spec);
        variant = variants.insert(variant, {kernel.variant, kernel.backend, spec, {}, {}});
      }
      Kernel& added = variant->kernels.emplace_back(kernel);
      Knobs& knobs = variant->knobs.emplace_back();
      try {
        if (kernel.entry) knobs = knobs_of(kernel, variant->spec);
      } catch (const std::invalid_argument&) {
        // An edited record: the build cannot check a register cap, which no generator sees.
        if (kernel.tuning.is_default()) throw;
        added.entry = nullptr;
        added.tuning.stale = "a knob has a value that is not allowed";
      }
    }
  }

  // `judge` maps a Spec to a Fit. `size` places this call among the tuned workloads.
  template <class Judge>
  std::optional<Choice> try_choose(Call& call, double size, const Judge& judge) const {
    const std::vector<Variant>& variants = by_backend_.at(call.device().backend);
    for (const Variant& variant : variants) {
      if (!call.is_forced(variant.name)) continue;
      const Fit fit = judge(variant.spec);
      if (!fit.related) continue;
      require(!fit.objection, "variant '", variant.name, "' does not fit: ", fit.objection);
      if (auto choice = pick(call, variant, size)) return choice;
    }
    for (const Variant& variant : variants) {
      const Fit fit = judge(variant.spec);
      if (fit.objection) {
        call.note("not ", variant.name, ": ", fit.objection);
      } else if (fit.related) {
        if (auto choice = pick(call, variant, size)) return choice;
      }
    }
    return std::nullopt;
  }

  template <class Judge>
  Choice choose(Call& call, double size, const Judge& judge) const {
    if (auto choice = try_choose(call, size, judge)) return *choice;
    fail(SYLVITE_UNAVAILABLE, "this build has no variant of ", operator_name_,
         " that fits the call on ", call.device().id);
  }

 private:
  struct Variant {
    std::string name;
    Backend backend;
    Spec spec;
    std::vector<Kernel> kernels;
    std::vector<Knobs> knobs;
  };

  static Knobs knobs_of(const Kernel& kernel, const Spec& spec) {
    return KnobList(kernel.knobs).resolve<Knobs>(spec, kernel.backend);
  }

  static std::optional<Choice> best_choice(Call& call, const Variant& variant, double size) {
    for (const Kernel& kernel : call.context().overrides) {
      if (variant.name == kernel.variant) {
        return Choice{&kernel, variant.spec, knobs_of(kernel, variant.spec)};
      }
    }
    // A tuning from another device may ask for more than this one has.
    for (const TuningSource source : {call.context().tunings, TuningSource::none()}) {
      const int best = best_tuning(variant.kernels, call.device(), source, size);
      if (best < 0) return std::nullopt;
      if (variant.knobs[best].valid(variant.spec, limits_of(call.device()))) {
        return Choice{&variant.kernels[best], variant.spec, variant.knobs[best]};
      }
    }
    call.note("not ", variant.name, ": it exceeds the device's threads or shared memory");
    return std::nullopt;
  }

  std::optional<Choice> pick(Call& call, const Variant& variant, double size) const {
    const std::optional<Choice> choice = best_choice(call, variant, size);
    if (!choice) return std::nullopt;
    call.context().picks.push_back({operator_name_, choice->kernel, size});
    if (!call.running()) {
      KnobList knobs(choice->kernel->knobs);
      knobs.resolve<Knobs>(variant.spec, variant.backend);
      call.note(
          call.is_forced(variant.name) ? "forced " : "using ", variant.name, " [", knobs.text(),
          "]: ",
          describe_tuning(*choice->kernel, variant.kernels, call.device(), call.context().tunings));
    }
    return choice;
  }

  const char* operator_name_;
  std::array<std::vector<Variant>, SYLVITE_METAL + 1> by_backend_;
};

}  // namespace sylvite::detail
