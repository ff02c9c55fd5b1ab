#include "sylvite/scan.hpp"

#include <random>

#include "runtime/core/tensor.h"
#include "tests/support/backend_test.h"
#include "tests/support/guarded_tensor.h"

namespace sylvite::test {
namespace {

using Words = std::vector<uint32_t>;

Words random_words(int64_t length) {
  Words words(length);
  std::generate(words.begin(), words.end(), std::mt19937(length));
  return words;
}

Words plain_scan(const Words& x, bool inclusive) {
  Words y;
  uint32_t sum = 0;
  for (const uint32_t term : x) {
    y.push_back(inclusive ? sum + term : sum);
    sum += term;
  }
  return y;
}

class ScanTest : public BackendTest {
 protected:
  // The tile of the kernel that short inputs get.
  [[nodiscard]] int64_t tile_size() const {
    const auto needs_scratch = [&](int64_t length) {
      const Tensor x = view(nullptr, SYLVITE_UINT32, {length});
      return context().workspace_size(Scan{x, x}) > 0;
    };
    int64_t tile = 128;
    while (!needs_scratch(tile + 1)) tile += 128;
    return tile;
  }
};
SYLVITE_ON_EVERY_BACKEND(ScanTest);

TEST_P(ScanTest, MatchesAPlainLoopRoundEveryTileEdge) {
  const int64_t tile = tile_size();
  for (const Context& context : contexts()) {
    for (const int64_t edge : Shape{1, 16, 256, tile, 2 * tile, 9 * tile, 100 * tile}) {
      for (const int64_t length : {edge - 1, edge, edge + 1}) {
        const Words words = random_words(length);
        const GuardedTensor x(context, SYLVITE_UINT32, {length});
        x.write(words);
        for (const bool inclusive : {false, true}) {
          const GuardedTensor y(context, SYLVITE_UINT32, {length});
          context.run(Scan{x, y, inclusive});
          ASSERT_TRUE(y.read<uint32_t>() == plain_scan(words, inclusive)) << length;
        }
      }
    }
  }
}

TEST_P(ScanTest, ScansMoreTilesThanOneTileOfSumsHolds) {
  const int64_t length = (tile_size() * tile_size()) + 5;
  if (length > 1 << 24 && context().device().is_gpu == 0) GTEST_SKIP() << "too long for a CPU";
  Words words = random_words(length);
  const Words expected = plain_scan(words, false);
  const Tensor x = view(words.data(), {length});
  context().run(Scan{x, x});
  EXPECT_TRUE(words == expected);
}

TEST_P(ScanTest, WorksInPlaceAndOnStridedViews) {
  const int64_t length = 50001;
  const Words words = random_words(length);
  for (const int64_t stride : {1, 3, -2}) {
    const GuardedTensor x(context(), SYLVITE_INT32, {length}, {stride}, 1);
    x.write(words);
    context().run(Scan{x, x, true});
    EXPECT_TRUE(x.read<uint32_t>() == plain_scan(words, true)) << stride;
  }
}

TEST_P(ScanTest, RefusesBadArgumentsBeforeWriting) {
  const GuardedTensor x(context(), SYLVITE_INT32, {100000});
  const GuardedTensor y(context(), SYLVITE_INT32, {100000});
  const auto refuses = [&](sylvite_status status, const char* words, const Scan& scan,
                           const CallOptions& options = {}) {
    EXPECT_TRUE(fails_with(status, words, [&] { context().run(scan, options); }));
  };
  const auto part = [](const Tensor& all, int first) { return detail::slice(all, 0, first, 50); };
  const auto as = [](const Tensor& all, DType type) {
    return detail::restrided(all, type, {{50, 1}});
  };
  const Tensor square = detail::restrided(x, SYLVITE_INT32, {{5, 5}, {5, 1}});
  constexpr auto invalid = SYLVITE_INVALID_ARGUMENT;
  refuses(invalid, "y is int32[50]", {x, part(y, 0)});
  refuses(invalid, "y is uint32[50]", {part(x, 0), as(y, SYLVITE_UINT32)});
  refuses(invalid, "int32 or uint32", {as(x, SYLVITE_FLOAT32), as(y, SYLVITE_FLOAT32)});
  refuses(invalid, "rank 1", {square, square});
  refuses(invalid, "y overlaps x in part", {part(y, 0), part(y, 1)});
  const Array workspace = context().allocate(SYLVITE_UINT8, {1024});
  refuses(SYLVITE_WORKSPACE_TOO_SMALL, "workspace", {x, y},
          {workspace.tensor().data, context().workspace_size(Scan{x, y}) - 1, ""});
  EXPECT_TRUE(y.untouched());

  const Tensor huge = view(nullptr, SYLVITE_INT32, {1 << 29});
  EXPECT_TRUE(fails_with(SYLVITE_LIMIT_EXCEEDED, "x is int32[536870912]",
                         [&] { context().warm_up(Scan{huge, huge}); }));
}

}  // namespace
}  // namespace sylvite::test
