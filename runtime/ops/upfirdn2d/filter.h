// What stands behind the public, opaque sylvite_filter.
#pragma once

#include <memory>
#include <vector>

#include "runtime/core/call.h"
#include "runtime/ops/upfirdn2d/low_rank.h"
#include "sylvite/filter.h"

struct sylvite_filter {
  int rank = 1;
  int width = 1, height = 1;
  // Row by row as given, then all of them again in reverse, which flips both axes.
  std::vector<float> taps{1, 1};
  bool symmetric = true;                     // About both axes.
  std::vector<sylvite::detail::Term> terms;  // Of a small filter only.

  // A copy of `taps`, on a GPU.
  const char* device_id = nullptr;
  std::unique_ptr<sylvite::detail::DeviceMemory> memory;
  void* device_taps = nullptr;
  sylvite_backend backend = SYLVITE_CPU;
};

namespace sylvite::detail {

// A filter as one call uses it. Kernels correlate, so a convolution sees the taps reversed.
class OrientedFilter {
 public:
  // A null `filter` is a single 1.
  OrientedFilter(const sylvite_filter* filter, bool correlate, const char* name);

  const sylvite_filter* operator->() const { return filter_; }
  [[nodiscard]] bool absent() const;
  [[nodiscard]] OrientedFilter flipped() const { return {filter_, !correlate_, name_}; }

  // These are zero outside the filter.
  [[nodiscard]] double tap(int x, int y) const;
  [[nodiscard]] double column_tap(int term, int y) const;
  [[nodiscard]] double row_tap(int term, int x) const;

  // Whether the first `count` terms stand for the filter, to within `tolerance`.
  [[nodiscard]] bool has_terms(int count, double tolerance) const;

  // Declares the taps as an input of the call: [height, width], or [1, n] if the rank is 1.
  const Tensor& declare(Call& call) const;

 private:
  [[nodiscard]] double tap_of(const std::vector<float>& taps, int index) const;

  const sylvite_filter* filter_;
  bool correlate_;
  const char* name_;
};

}  // namespace sylvite::detail
