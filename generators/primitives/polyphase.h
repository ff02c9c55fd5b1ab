// Upsampling and filtering in one step, for a factor and a number of taps known at compile time.
#pragma once

#include <Halide.h>

#include <vector>

namespace sylvite {

using Taps = std::vector<Halide::Expr>;

// `start + term(0) + … + term(count - 1)`, written out, so that each product takes one
// multiply-add.
template <class Term>
Halide::Expr sum_of(int count, const Term& term, Halide::Expr start = {}) {
  for (int i = 0; i < count; ++i) start = start.defined() ? start + term(i) : term(i);
  return start;
}

// Free where the index is a constant once loops are unrolled.
inline Halide::Expr by_index(const Halide::Expr& index, const std::vector<Halide::Expr>& values) {
  return values.size() == 1 ? values[0] : Halide::mux(index, values);
}

// One sample of `source` with `up - 1` zeros before each input, correlated with `taps`. The zeros
// are never formed: the position's phase picks the taps that meet real inputs.
template <class Source>
Halide::Expr interpolate(const Taps& taps, int up, const Halide::Expr& position,
                         const Source& source, const Halide::Expr& start = {}) {
  const int size = static_cast<int>(taps.size());
  return sum_of((size + up - 1) / up,
                [&](int k) {
                  Taps by_phase;
                  for (int tap = up * k + up - 1; tap >= up * k; --tap) {
                    by_phase.push_back(tap < size ? taps[tap] : Halide::Expr(0.0F));
                  }
                  return by_index(position % up, by_phase) * source(position / up + k);
                },
                start);
}

}  // namespace sylvite
