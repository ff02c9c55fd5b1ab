#include "autotune/search/statistics.h"

#include <algorithm>
#include <cmath>

namespace sylvite::tune {

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

bool clearly_faster(const std::vector<double>& challenger, const std::vector<double>& incumbent) {
  constexpr double margin = 1.005;
  constexpr double significance = 1.0 / 500;
  const int rounds = static_cast<int>(std::min(challenger.size(), incumbent.size()));
  int losses = 0;
  for (int i = 0; i < rounds; ++i) losses += challenger[i] * margin < incumbent[i] ? 0 : 1;

  double chance = 0;  // Of so few losses from a fair coin.
  double term = std::pow(0.5, rounds);
  for (int k = 0; k <= losses; ++k) {
    chance += term;
    term *= static_cast<double>(rounds - k) / (k + 1);
  }
  return chance <= significance;
}

}  // namespace sylvite::tune
