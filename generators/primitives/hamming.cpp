#include "generators/primitives/hamming.h"

#include <array>

#include "generators/compiler/instruction_table.h"

namespace sylvite {

using Halide::Expr;

// A chain of adders takes the sum so far, s, and two more words, x and y. Its carry is
// s ^ ((s ^ x) & ~(x ^ y)), and each of those XORs splits into a part from either descriptor.
Words adder_terms(const Words& words) {
  Words terms;
  Expr sum = words.front();
  for (std::size_t i = 1; i + 1 < words.size(); i += 2) {
    const Expr both = words[i] ^ words[i + 1];
    terms.insert(terms.end(), {sum, sum ^ words[i], both});
    sum = sum ^ both;
  }
  terms.insert(terms.end(), {sum, words.back()});
  return terms;
}

Expr hamming_distance(const Words& a, const Words& b, int adders, int shift, const Expr& start,
                      const Machine& machine) {
  const auto term = [&](std::size_t i) { return a[i] ^ b[i]; };
  std::array<Words, 4> by_weight{Words{term(a.size() - 2), term(a.size() - 1)}};
  for (std::size_t i = 0; i + 2 < a.size(); i += 3) {
    by_weight[1].push_back(term(i) ^ (term(i + 1) & ~term(i + 2)));
  }

  Expr total = start;
  for (std::size_t weight = 0; weight < by_weight.size(); ++weight) {
    Words& words = by_weight.at(weight);
    for (; adders > 0 && words.size() >= 3; --adders) {
      const Expr either = words[0] ^ words[1];
      by_weight.at(weight + 1).push_back((words[0] & words[1]) | (either & words[2]));
      words.push_back(either ^ words[2]);
      words.erase(words.begin(), words.begin() + 3);
    }
    for (const Expr& word : words) {
      total += machine.run(instructions::count_bits, {word}) * (1 << (shift + weight));
    }
  }
  return total;
}

}  // namespace sylvite
