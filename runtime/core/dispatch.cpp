#include "runtime/core/dispatch.h"

#include "runtime/core/registry.h"
#include "runtime/core/tuning_choice.h"

namespace sylvite::detail {
namespace {

std::optional<Picked> best_kernel(Call& call, const Catalog& catalog,
                                  const RegisteredVariant& variant, double size) {
  for (const Kernel& kernel : call.context().overrides) {
    if (variant.name != kernel.variant) continue;
    thread_local std::optional<KnobValues> values;
    return Picked{&kernel,
                  &values.emplace(catalog.rules, kernel.spec, kernel.knobs, kernel.backend)};
  }
  std::string reason;
  const auto fitting = [&](std::size_t i) -> std::optional<Picked> {
    reason = shortfall(variant.kernels[i], call.context());
    if (!reason.empty()) return std::nullopt;
    return Picked{&variant.kernels[i], &variant.values[i]};
  };
  // A tuning from another device may ask for more than this one has, and so may the default.
  for (const TuningSource source : {call.context().tunings, TuningSource::none()}) {
    const int best = best_tuning(variant.kernels, call.device(), source, size);
    if (best < 0) return std::nullopt;
    if (auto picked = fitting(best)) return picked;
  }
  for (std::size_t i = 0; i < variant.kernels.size(); ++i) {
    if (!variant.kernels[i].is_fallback()) continue;
    if (auto picked = fitting(i)) return picked;
  }
  call.note_shortfall(concat(variant.name, ": it ", reason));
  return std::nullopt;
}

std::optional<Picked> pick_variant(Call& call, const Catalog& catalog,
                                   const RegisteredVariant& variant, double size) {
  const std::optional<Picked> picked = best_kernel(call, catalog, variant, size);
  if (!picked) return std::nullopt;
  call.context().picks.push_back({catalog.operator_name, picked->kernel, size});
  if (!call.running()) {
    call.note(
        call.is_forced(variant.name) ? "forced " : "using ", variant.name, " [",
        text_of(picked->values->declared()), "]: ",
        describe_tuning(*picked->kernel, variant.kernels, call.device(), call.context().tunings));
  }
  return picked;
}

}  // namespace

std::optional<Picked> try_pick(Call& call, const Catalog& catalog, double size, sdk::Judge judge) {
  const auto& variants = registered_variants(catalog, call.device().backend);
  const auto verdict = [&](const RegisteredVariant& variant, bool forced) {
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the name is a whole C string.
    return judge.verdict(judge.state, variant.name.data(), variant.spec(), forced);
  };
  for (const RegisteredVariant& variant : variants) {
    if (!call.is_forced(variant.name)) continue;
    const Fit fit = verdict(variant, true);
    if (!fit.related) continue;
    require(!fit.objection, "variant '", variant.name, "' does not fit: ", fit.objection);
    if (auto picked = pick_variant(call, catalog, variant, size)) return picked;
    // Only a CPU's instruction set rules a variant out with no reason, and Call reports that.
    if (call.device().backend != SYLVITE_CPU) {
      call.fail_unavailable(concat(variant.name, " cannot run"));
    }
  }
  for (const RegisteredVariant& variant : variants) {
    const Fit fit = verdict(variant, false);
    if (fit.objection) {
      call.note("not ", variant.name, ": ", fit.objection);
    } else if (fit.related) {
      if (auto picked = pick_variant(call, catalog, variant, size)) return picked;
    }
  }
  return std::nullopt;
}

Picked pick(Call& call, const Catalog& catalog, double size, sdk::Judge judge) {
  if (auto picked = try_pick(call, catalog, size, judge)) return *picked;
  call.fail_unavailable(concat("this build has no variant of ", catalog.operator_name,
                               " that fits the call on ", call.device().id));
}

}  // namespace sylvite::detail
