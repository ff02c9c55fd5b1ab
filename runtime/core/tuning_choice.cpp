#include "runtime/core/tuning_choice.h"

#include <algorithm>
#include <cstring>
#include <tuple>

#include "runtime/core/error.h"

namespace sylvite::detail {
namespace {

enum class Match : std::uint8_t { device, architecture, fallback, none };

bool equal(const char* a, const char* b) { return std::strcmp(a, b) == 0; }

Match match(const Tuning& tuning, const Device& device) {
  if (tuning.is_default()) return Match::fallback;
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

int best_tuning(const std::vector<Kernel>& kernels, const Device& device, double size) {
  int best = -1;
  std::tuple<Match, bool, double> best_rank{};
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    const Kernel& kernel = kernels[i];
    if (!kernel.entry || !runs_on(kernel, device)) continue;
    const double ratio = (kernel.tuning.size + 1) / (size + 1);
    const std::tuple rank(match(kernel.tuning, device),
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
                            const Device& device) {
  const Tuning& tuning = chosen.tuning;
  if (!tuning.is_default()) {
    const bool exact = match(tuning, device) == Match::device;
    return concat("tuned on ", tuning.device, exact ? "" : ", of the same architecture,",
                  " for workload ", tuning.workload);
  }
  for (const Kernel& kernel : kernels) {
    if (!runs_on(kernel, device) || match(kernel.tuning, device) >= Match::fallback) continue;
    return concat(
        "default schedule, since the tuning for ", kernel.tuning.device,
        kernel.entry ? " exceeds this device's limits" : " is stale: ", kernel.tuning.stale);
  }
  return "default schedule, since no tuning is for this device or its architecture";
}

}  // namespace sylvite::detail
