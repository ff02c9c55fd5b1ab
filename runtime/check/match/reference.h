// The matcher as plain loops, and descriptors to try it on.
#pragma once

#include <algorithm>
#include <bitset>
#include <climits>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

namespace sylvite::reference {

struct DescriptorSet {
  int rows;
  int length;
  std::vector<std::uint8_t> bytes;
  std::vector<std::uint8_t> valid{};  // Empty for all.

  [[nodiscard]] bool is_valid(int row) const { return valid.empty() || valid[row] != 0; }
};

// Noisy copies of a few patterns, which every seed shares, so that ties, clear matches and doubtful
// ones are all common.
inline DescriptorSet clustered_descriptors(int rows, int length, int patterns,
                                           std::mt19937& random) {
  DescriptorSet set{rows, length, {}};
  for (int row = 0; row < rows; ++row) {
    std::mt19937 pattern(random() % patterns);
    const auto noise = random() % 8;
    for (int byte = 0; byte < length; ++byte) {
      const auto flipped = random() % 8 < noise ? 1U << (random() % 8) : 0U;
      set.bytes.push_back(static_cast<std::uint8_t>(pattern() ^ flipped));
    }
  }
  return set;
}

struct Neighbours {
  int row = -1, best = INT_MAX, second = INT_MAX;
};

inline Neighbours nearest(const DescriptorSet& queries, int query, const DescriptorSet& among) {
  Neighbours found;
  const auto length = static_cast<std::size_t>(queries.length);
  for (int row = 0; row < among.rows; ++row) {
    if (!among.is_valid(row)) continue;
    int distance = 0;
    for (std::size_t i = 0; i < length; ++i) {
      const std::bitset<8> differing(queries.bytes[query * length + i] ^
                                     among.bytes[row * length + i]);
      distance += static_cast<int>(differing.count());
    }
    if (distance < found.best) {
      found = {row, distance, found.best};
    } else {
      found.second = std::min(found.second, distance);
    }
  }
  return found;
}

// The rows of the result for the first `queries` of a.
inline std::vector<int> matches(const DescriptorSet& a, const DescriptorSet& b, double ratio,
                                bool cross_check, int queries = INT_MAX) {
  std::vector<int> list;
  for (int query = 0; query < std::min(a.rows, queries); ++query) {
    const auto [row, best, second] = nearest(a, query, b);
    if (!a.is_valid(query) || row < 0) continue;
    const bool distinct = std::isinf(ratio) || second == INT_MAX ||
                          (second > 0 && static_cast<double>(best) / second < ratio);
    if (distinct && (!cross_check || nearest(b, row, a).row == query)) {
      list.insert(list.end(), {query, row, best});
    }
  }
  return list;
}

}  // namespace sylvite::reference
