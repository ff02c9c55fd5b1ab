// Dispatch: the first variant of the manifest that fits the call, with its best tuning.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "generators/shared/fields.h"
#include "generators/shared/knobs.h"
#include "runtime/core/call.h"
#include "runtime/core/tuning_choice.h"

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
        // The build cannot check a record's register cap, because no generator sees it.
        if (kernel.tuning.is_default()) throw;
        added.entry = nullptr;
        added.tuning.refusal = "a knob has a value that is not allowed";
      }
    }
  }

  // `judge` maps a Spec to a Fit, and may also take whether the caller forced the variant.
  // `size` places this call among the tuned workloads.
  template <class Judge>
  std::optional<Choice> try_choose(Call& call, double size, const Judge& judge) const {
    const std::vector<Variant>& variants = by_backend_.at(call.device().backend);
    for (const Variant& variant : variants) {
      if (!call.is_forced(variant.name)) continue;
      const Fit fit = verdict(judge, variant.spec, true);
      if (!fit.related) continue;
      require(!fit.objection, "variant '", variant.name, "' does not fit: ", fit.objection);
      if (auto choice = pick(call, variant, size)) return choice;
      // Only a CPU's instruction set rules a variant out with no reason, and Call reports that.
      if (call.device().backend != SYLVITE_CPU) call.fail_unavailable(variant.name + " cannot run");
    }
    for (const Variant& variant : variants) {
      const Fit fit = verdict(judge, variant.spec, false);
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
    call.fail_unavailable(concat("this build has no variant of ", operator_name_,
                                 " that fits the call on ", call.device().id));
  }

  // Whether the call forces a variant whose Spec passes `test`.
  template <class Test>
  [[nodiscard]] bool forces_any(const Call& call, const Test& test) const {
    const std::vector<Variant>& variants = by_backend_.at(call.device().backend);
    return std::any_of(variants.begin(), variants.end(), [&](const Variant& variant) {
      return call.is_forced(variant.name) && test(variant.spec);
    });
  }

 private:
  struct Variant {
    std::string name;
    Backend backend;
    Spec spec;
    std::vector<Kernel> kernels;
    std::vector<Knobs> knobs;
  };

  template <class Judge>
  static Fit verdict(const Judge& judge, const Spec& spec, [[maybe_unused]] bool is_forced) {
    if constexpr (std::is_invocable_v<Judge, const Spec&>) {
      return judge(spec);
    } else {
      return judge(spec, is_forced);
    }
  }

  static Knobs knobs_of(const Kernel& kernel, const Spec& spec) {
    return KnobList(kernel.knobs).resolve<Knobs>(spec, kernel.backend);
  }

  static std::optional<Choice> best_choice(Call& call, const Variant& variant, double size) {
    for (const Kernel& kernel : call.context().overrides) {
      if (variant.name == kernel.variant) {
        return Choice{&kernel, variant.spec, knobs_of(kernel, variant.spec)};
      }
    }
    std::string reason;
    const auto fitting = [&](std::size_t i) -> std::optional<Choice> {
      reason = shortfall(variant.kernels[i], call.context());
      if (!reason.empty()) return std::nullopt;
      return Choice{&variant.kernels[i], variant.spec, variant.knobs[i]};
    };
    // A tuning from another device may ask for more than this one has, and so may the default.
    for (const TuningSource source : {call.context().tunings, TuningSource::none()}) {
      const int best = best_tuning(variant.kernels, call.device(), source, size);
      if (best < 0) return std::nullopt;
      if (auto choice = fitting(best)) return choice;
    }
    for (std::size_t i = 0; i < variant.kernels.size(); ++i) {
      if (!variant.kernels[i].is_fallback()) continue;
      if (auto choice = fitting(i)) return choice;
    }
    call.note_shortfall(concat(variant.name, ": it ", reason));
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
  std::array<std::vector<Variant>, all_backends.size()> by_backend_;
};

}  // namespace sylvite::detail
