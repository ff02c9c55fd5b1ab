#include "runtime/core/tuning_choice.h"

#include <algorithm>
#include <cstring>
#include <set>
#include <tuple>

#include "runtime/core/error.h"
#include "runtime/packs/loaded_tunings.h"

namespace sylvite::detail {
namespace {

enum class Match : std::uint8_t { device, architecture, untuned, none };

bool equal(const char* a, const char* b) { return std::strcmp(a, b) == 0; }

Match match(const Tuning& tuning, const Device& device, TuningSource source) {
  if (tuning.is_default()) return Match::untuned;
  if (source.device) return equal(tuning.device, source.device) ? Match::device : Match::none;
  if (equal(tuning.device, device.name)) return Match::device;
  return equal(tuning.architecture, device.architecture) ? Match::architecture : Match::none;
}

std::string origin_of(const Tuning& tuning) {
  return *tuning.pack == '\0' ? "" : concat(" (from ", tuning.pack, ")");
}

}  // namespace

TuningSource TuningSource::named(const std::string& name, const Device& runner) {
  if (name == "auto") return {};
  if (name == "none") return none();
  std::set<std::string> others;
  std::vector<TunedDevice> known = tuned_devices();
  for (const LoadedPack* pack : loaded_tunings().packs) {
    for (const LoadedKernel& kernel : pack->kernels) {
      known.push_back({kernel.row.device.c_str(), kernel.row.backend});
    }
  }
  for (const TunedDevice& tuned : known) {
    if (tuned.backend != runner.backend) continue;
    if (name == tuned.name) return {tuned.name};
    others.insert(tuned.name);
  }
  std::string choices = "'auto', 'none'";
  for (const std::string& other : others) choices += concat(", '", other, "'");
  fail(SYLVITE_UNAVAILABLE, "this build has no tunings from '", name, "' that run on ", runner.id,
       "; the choices are ", choices);
}

int best_tuning(const std::vector<Kernel>& kernels, const Device& device, TuningSource source,
                double size) {
  int best = -1;
  std::tuple<Match, bool, double> best_rank{};
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    const Kernel& kernel = kernels[i];
    if (!kernel.entry || kernel.is_fallback() || !runs_on(kernel, device)) continue;
    const double ratio = (kernel.tuning.size + 1) / (size + 1);
    const std::tuple rank(match(kernel.tuning, device, source),
                          !equal(kernel.instruction_set, device.architecture),
                          std::max(ratio, 1 / ratio));
    if (std::get<Match>(rank) != Match::none && (best < 0 || rank < best_rank)) {
      best = static_cast<int>(i);
      best_rank = rank;
    }
  }
  return best;
}

std::string describe_tuning(const Kernel& chosen, const std::vector<Kernel>& kernels,
                            const Device& device, TuningSource source) {
  const Tuning& tuning = chosen.tuning;
  if (chosen.is_fallback())
    return "smaller knobs, since the default schedule does not fit the device";
  if (!tuning.is_default()) {
    const char* why = source.device ? ", as the context asks," : ", of the same architecture,";
    return concat("tuned on ", tuning.device, equal(tuning.device, device.name) ? "" : why,
                  " for workload ", tuning.workload, origin_of(tuning),
                  tuning.timed_on_other_code ? ", but timed on other code" : "");
  }
  for (const Kernel& kernel : kernels) {
    if (!runs_on(kernel, device) || match(kernel.tuning, device, source) >= Match::untuned) {
      continue;
    }
    return concat("default schedule, since the tuning for ", kernel.tuning.device,
                  origin_of(kernel.tuning),
                  kernel.entry ? " exceeds this device's limits" : " is no longer valid: ",
                  kernel.tuning.refusal);
  }
  if (!source.device) {
    return "default schedule, since no tuning is for this device or its architecture";
  }
  if (equal(source.device, "")) return "default schedule, as the context asks";
  return concat("default schedule, since no tuning is for ", source.device);
}

}  // namespace sylvite::detail
