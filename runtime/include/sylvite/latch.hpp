// The C++ form of latch.h: `context.run(Detect{image, keypoints, count})`, then
// `context.run(Latch{image, keypoints, descriptors, valid})`.
#pragma once

#include <optional>
#include <string_view>

#include "sylvite/core.hpp"
#include "sylvite/latch.h"

namespace sylvite {

struct Detect {
  Tensor image{};
  Tensor keypoints{};
  Tensor count{};
  int threshold = 0;  // 0 is the default.
  std::optional<Tensor> mask{};
  bool spread = false;

  sylvite_status operator()(sylvite_context* context, sylvite_call* call) const {
    const sylvite_detect_within_options options{threshold, spread ? 1 : 0};
    return sylvite_detect_within(context, &image, mask ? &*mask : nullptr, &keypoints, &count,
                                 &options, call);
  }
};

using LatchTable = sylvite_latch_table;

inline LatchTable parse_latch_table(std::string_view text) {
  LatchTable table{};
  check(sylvite_latch_table_parse(text.data(), text.size(), &table));
  return table;
}

inline LatchTable default_latch_table() {
  LatchTable table{};
  check(sylvite_latch_table_default(&table));
  return table;
}

struct Latch {
  Tensor image{};
  Tensor keypoints{};
  Tensor descriptors{};
  Tensor valid{};
  sylvite_latch_mode mode = SYLVITE_LATCH_PYRAMID;
  const LatchTable* table = nullptr;  // Null is sylvite's own.

  sylvite_status operator()(sylvite_context* context, sylvite_call* call) const {
    const sylvite_latch_options options{mode, table};
    return sylvite_latch(context, &image, &keypoints, &descriptors, &valid, &options, call);
  }
};

}  // namespace sylvite
