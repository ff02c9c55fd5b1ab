#include "sylvite/match.hpp"

#include "runtime/check/match/reference.h"
#include "runtime/core/tensor.h"
#include "tests/support/backend_test.h"
#include "tests/support/guarded_tensor.h"

namespace sylvite::test {
namespace {

using reference::DescriptorSet;
using List = std::vector<int>;

// Rows of 64 bytes with that many bits set.
DescriptorSet with_bits(const std::vector<int>& counts) {
  DescriptorSet set{static_cast<int>(counts.size()), 64, {}};
  for (const int count : counts) {
    for (int bit = 0; bit < 512; bit += 8)
      set.bytes.push_back((1 << std::clamp(count - bit, 0, 8)) - 1);
  }
  return set;
}

class MatchTest : public BackendTest {
 protected:
  // The kept rows, which every decomposition that runs here must agree on.
  static List run(const Context& on, const DescriptorSet& a, const DescriptorSet& b,
                  double ratio = 0.8, bool cross_check = false, bool strided = false) {
    const List list = run_with("", on, a, b, ratio, cross_check, strided);
    const std::string words = a.length > 32 ? "_words16" : "_words8";
    const bool is_cpu = on.device().backend == SYLVITE_CPU;
    for (const BuiltVariant& variant : built_variants(on, "match")) {
      // A CPU has the tensor cores' portable form, which is slow.
      if (variant.name != "match_mma_search" + words || (is_cpu && std::max(a.rows, b.rows) > 260))
        continue;
      const std::string other = is_cpu ? variant.name : "match_search" + words;
      EXPECT_EQ(run_with(other, on, a, b, ratio, cross_check, strided), list) << other;
    }
    return list;
  }

  // The kept rows, once the count and the rows after them are checked.
  static List run_with(const std::string& variant, const Context& on, const DescriptorSet& a,
                       const DescriptorSet& b, double ratio, bool cross_check, bool strided) {
    std::vector<GuardedTensor> inputs;
    const auto place = [&](const Shape& shape, const std::vector<std::uint8_t>& bytes) {
      Shape strides{-2, 2 * shape[0] + 1};
      strides.resize(strided ? shape.size() : 0);
      inputs.emplace_back(on, SYLVITE_UINT8, shape, strides, strided ? 1 : 0).write(bytes);
      return inputs.back().tensor();
    };
    const GuardedTensor matches(on, SYLVITE_INT32, {a.rows, 3},
                                strided ? Shape{1, a.rows + 2} : Shape{});
    const GuardedTensor count(on, SYLVITE_INT32, {});
    Match call{place({a.rows, a.length}, a.bytes), place({b.rows, b.length}, b.bytes), matches,
               count};
    if (!a.valid.empty()) call.valid_a = place({a.rows}, a.valid);
    if (!b.valid.empty()) call.valid_b = place({b.rows}, b.valid);
    call.ratio = ratio;
    call.cross_check = cross_check;

    const auto bytes = on.workspace_size(call, {nullptr, 0, variant});
    const GuardedTensor workspace(on, SYLVITE_UINT8, {static_cast<std::int64_t>(bytes)});
    const Array own = on.allocate(SYLVITE_UINT8, {static_cast<std::int64_t>(bytes)});
    on.copy(workspace, own);  // Poison, so that nothing leans on zeros.
    on.run(call, {own.tensor().data, bytes, variant});

    List list = matches.read<int>();
    const auto end = list.begin() + 3 * std::ptrdiff_t{std::clamp(count.read<int>()[0], 0, a.rows)};
    EXPECT_TRUE(std::all_of(end, list.end(), [](int field) { return field == -1; }));
    return {list.begin(), end};
  }

  int below(int limit) { return static_cast<int>(random_() % limit); }

  DescriptorSet draw(int rows, int length, int patterns, bool masked) {
    DescriptorSet set = reference::clustered_descriptors(rows, length, patterns, random_);
    for (int row = 0; masked && row < rows; ++row) set.valid.push_back(below(3) * 100);
    return set;
  }

 private:
  std::mt19937 random_{1};
};

TEST_P(MatchTest, EqualsPlainLoopsAtEveryLength) {
  constexpr std::array sizes{1, 2, 7, 8, 9, 31, 33, 255, 256, 257, 520};
  constexpr std::array ratios{0.8, 0.55, 1.0, 1.5, double{INFINITY}};
  std::size_t kept = 0;
  for (const Context& on : contexts()) {
    for (int length = 1; length <= 64; ++length) {
      const int a_rows = sizes.at(below(sizes.size()));
      const int b_rows = sizes.at(below(sizes.size()));
      const DescriptorSet a = draw(a_rows, length, b_rows, below(2) == 0);
      const DescriptorSet b = draw(b_rows, length, b_rows, below(2) == 0);
      const double ratio = ratios.at(below(ratios.size()));
      const bool cross_check = below(2) == 0;
      const List expected = reference::matches(a, b, ratio, cross_check);
      EXPECT_EQ(run(on, a, b, ratio, cross_check, below(2) == 0), expected)
          << a_rows << " by " << b_rows << " of " << length << " bytes, ratio " << ratio;
      kept += expected.size();
    }
  }
  EXPECT_GT(kept, 1000U);
}

TEST_P(MatchTest, TiesGoToTheLowerIndexAcrossChunks) {
  std::vector<int> counts(3000, 300);
  counts[1234] = counts[1235] = counts[2999] = 5;
  const DescriptorSet a = with_bits({2, 2});
  const DescriptorSet b = with_bits(counts);
  EXPECT_EQ(run(context(), a, b, INFINITY), (List{0, 1234, 3, 1, 1234, 3}));
  EXPECT_EQ(run(context(), a, b, INFINITY, true), (List{0, 1234, 3}));
  EXPECT_EQ(run(context(), a, b, 1), List{});
}

TEST_P(MatchTest, TheRatioTestIsStrictAndExact) {
  const DescriptorSet zero = with_bits({0});
  EXPECT_EQ(run(context(), zero, with_bits({400, 500})), List{});
  EXPECT_EQ(run(context(), zero, with_bits({399, 499})), (List{0, 0, 399}));
  EXPECT_EQ(run(context(), zero, with_bits({100, 55}), 0.55), List{});
  EXPECT_EQ(run(context(), zero, with_bits({100, 55}), 0.5500001), (List{0, 1, 55}));
  EXPECT_EQ(run(context(), zero, with_bits({1, 0}), 1e-300), (List{0, 1, 0}));
  EXPECT_EQ(run(context(), zero, with_bits({512})), (List{0, 0, 512}));
}

TEST_P(MatchTest, EmptyAndWhollyInvalidSetsMatchNothing) {
  DescriptorSet invalid = with_bits({1, 2});
  invalid.valid = {0, 0};
  for (const DescriptorSet& none : {with_bits({}), invalid}) {
    EXPECT_EQ(run(context(), none, with_bits({1}), 0.8, true), List{});
    EXPECT_EQ(run(context(), with_bits({1}), none, 0.8, true), List{});
    EXPECT_EQ(run(context(), none, none), List{});
  }
}

TEST_P(MatchTest, MoreRowsThanACandidateCanNumber) {
  constexpr int rows = (1 << 21) + 100;
  DescriptorSet b{rows, 1, std::vector<std::uint8_t>(rows, 0xFF)};
  b.bytes[rows - 7] = 1;
  EXPECT_EQ(run(context(), {1, 1, {0}}, b, 0.8, true), (List{0, rows - 7, 1}));
}

TEST_P(MatchTest, TheWorkspaceGrowsWithTheRowsAndNotTheirProduct) {
  constexpr std::int64_t rows = 1'000'000;
  const Tensor set = view(nullptr, SYLVITE_UINT8, {rows, 64});
  const Match call{set, set, view(nullptr, SYLVITE_INT32, {rows, 3}),
                   view(nullptr, SYLVITE_INT32, {})};
  EXPECT_LT(context().workspace_size(call), 300U * rows);
}

TEST_P(MatchTest, BadArgumentsAreRefusedByName) {
  const GuardedTensor a(context(), SYLVITE_UINT8, {5, 32});
  const GuardedTensor matches(context(), SYLVITE_INT32, {5, 3});
  const GuardedTensor count(context(), SYLVITE_INT32, {1});
  const auto refused = [&](const std::string& words, const auto& spoil,
                           sylvite_status status = SYLVITE_INVALID_ARGUMENT) {
    Match call{a, a, matches, count};
    spoil(call);
    EXPECT_TRUE(fails_with(status, words, [&] { context().run(call); })) << words;
  };
  refused("a is int8[5, 32]", [](auto& call) { call.a.dtype = SYLVITE_INT8; });
  refused("b is uint8[1, 65]",
          [](auto& call) { call.b = detail::restrided(call.b, SYLVITE_UINT8, {{1, 0}, {65, 1}}); });
  refused("b has rows of 31 bytes", [](auto& call) { call.b.shape[1] = 31; });
  refused("valid_b is uint8[5, 32]", [](auto& call) { call.valid_b = call.b; });
  refused("matches is int32[4, 3]", [](auto& call) { call.matches.shape[0] = 4; });
  refused("count is int32[0]", [](auto& call) { call.count.shape[0] = 0; });
  refused("ratio is 0", [](auto& call) { call.ratio = 0; });
  refused("ratio is nan", [](auto& call) { call.ratio = NAN; });
  refused(
      "b has over 16777216 rows",
      [](auto& call) {
        call.b = detail::restrided(call.b, SYLVITE_UINT8, {{(1 << 24) + 1, 0}, {32, 1}});
      },
      SYLVITE_LIMIT_EXCEEDED);
  EXPECT_TRUE(matches.untouched() && count.untouched());
}

SYLVITE_ON_EVERY_BACKEND(MatchTest);

}  // namespace
}  // namespace sylvite::test
