#include "runtime/core/tuning_choice.h"

#include <algorithm>
#include <cstring>
#include <set>
#include <tuple>

#include "runtime/core/error.h"

namespace sylvite::detail {
namespace {

enum class Match : std::uint8_t { device, architecture, fallback, none };

bool equal(const char* a, const char* b) { return std::strcmp(a, b) == 0; }

Match match(const Tuning& tuning, const Device& device, TuningSource source) {
  if (tuning.is_default()) return Match::fallback;
  if (source.device) return equal(tuning.device, source.device) ? Match::device : Match::none;
  if (equal(tuning.device, device.name)) return Match::device;
  return equal(tuning.architecture, device.architecture) ? Match::architecture : Match::none;
}

}  // namespace

bool runs_on(const Kernel& kernel, const Device& device) {
  if (kernel.backend != device.backend) return false;
  // A level's name starts with that of the baseline that it extends: x86-64, x86-64-v3.
  const std::size_t length = std::strlen(kernel.instruction_set);
  return std::strncmp(kernel.instruction_set, device.architecture, length) == 0;
}

TuningSource TuningSource::named(const std::string& name, const Device& runner) {
  if (name == "auto") return {};
  if (name == "none") return none();
  std::set<std::string> others;
  for (const Catalog* catalog : catalogs()) {
    for (const Kernel& kernel : catalog->kernels) {
      if (kernel.tuning.is_default() || !runs_on(kernel, runner)) continue;
      if (name == kernel.tuning.device) return {kernel.tuning.device};
      others.insert(kernel.tuning.device);
    }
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
    if (!kernel.entry || !runs_on(kernel, device)) continue;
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
  if (!tuning.is_default()) {
    const char* why = source.device ? ", as the context asks," : ", of the same architecture,";
    return concat("tuned on ", tuning.device, equal(tuning.device, device.name) ? "" : why,
                  " for workload ", tuning.workload);
  }
  for (const Kernel& kernel : kernels) {
    if (!runs_on(kernel, device) || match(kernel.tuning, device, source) >= Match::fallback) {
      continue;
    }
    return concat(
        "default schedule, since the tuning for ", kernel.tuning.device,
        kernel.entry ? " exceeds this device's limits" : " is stale: ", kernel.tuning.stale);
  }
  if (!source.device) {
    return "default schedule, since no tuning is for this device or its architecture";
  }
  if (equal(source.device, "")) return "default schedule, as the context asks";
  return concat("default schedule, since no tuning is for ", source.device);
}

}  // namespace sylvite::detail
