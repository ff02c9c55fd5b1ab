// Keys for the sort's tests, and a run of one sort against std::stable_sort.
#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <string>

#include "tests/sort/reference.h"
#include "tests/support/guarded_tensor.h"

namespace sylvite::test {

using reference::Bits;

enum class Pattern { random, equal, sorted, reversed, few, extremes };

Bits make_keys(Pattern pattern, DType type, std::int64_t length);

// For lists of 4- or 8-byte elements.
void write_bits(const GuardedTensor& list, const Bits& bits);
Bits read_bits(const GuardedTensor& list);

struct Trial {
  DType key_type = SYLVITE_UINT32;
  std::optional<DType> value_type = std::nullopt;
  std::int64_t length = 0;
  Pattern pattern = Pattern::random;
  SortOptions options{};
  bool in_place = false;
  std::int64_t stride = 1;
  std::optional<int> count = std::nullopt;
  std::string variants{};

  // Checks the outputs, the bytes round them and round the workspace, and that inputs are kept.
  [[nodiscard]] testing::AssertionResult passes(const Context& context) const;
};

// The length of the tiles that the call gets.
std::int64_t tile_of(const Context& context, const Trial& trial);

}  // namespace sylvite::test
