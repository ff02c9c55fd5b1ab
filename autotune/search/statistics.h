// Statistics for comparing noisy times.
#pragma once

#include <vector>

namespace sylvite::tune {

// With fewer rounds than this, even winning every one could be luck.
inline constexpr int fewest_rounds = 9;

double median(std::vector<double> values);

// A sign test on times taken in the same rounds: whether the challenger was at least 0.5% faster
// in more rounds than an equal would be once in 500 tries.
bool clearly_faster(const std::vector<double>& challenger, const std::vector<double>& incumbent);

}  // namespace sylvite::tune
