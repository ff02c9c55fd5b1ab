#include "sylvite/scan.hpp"

#include <random>

#include "generators/shared/status_words.h"
#include "runtime/core/device_fit.h"
#include "runtime/core/tensor.h"
#include "schedules/scan/knobs.h"
#include "tests/support/backend_test.h"
#include "tests/support/guarded_tensor.h"
#include "tests/support/spy.h"
#include "tests/support/waiting_blocks.h"

namespace sylvite::test {
namespace {

template <class T>
constexpr DType type_for = sizeof(T) == 4 ? SYLVITE_UINT32 : SYLVITE_UINT64;

template <class T>
std::vector<T> random_terms(int64_t length) {
  std::vector<T> terms(length);
  std::generate(terms.begin(), terms.end(), std::mt19937_64(length));
  return terms;
}

template <class T>
std::vector<T> plain_scan(const std::vector<T>& x, bool inclusive) {
  std::vector<T> y;
  T sum = 0;
  for (const T term : x) {
    y.push_back(inclusive ? sum + term : sum);
    sum += term;
  }
  return y;
}

// The tile of the kernel that a list of this length gets.
int64_t tile_size(const Context& context, DType type, int64_t length) {
  const Tensor x = view(nullptr, type, {length});
  (void)context.workspace_size(Scan{x, x});
  const detail::Kernel& kernel = *context.get()->picks.front().kernel;
  const auto spec = SpecFields::parse<scan::Spec>(kernel.spec);
  return KnobList(kernel.knobs).resolve<scan::Knobs>(spec, kernel.backend).size();
}

template <class T>
void check_tile_edges(const Context& context) {
  const int64_t tile = tile_size(context, type_for<T>, 100000);
  const int64_t lone_tile = tile_size(context, type_for<T>, 1);
  for (const int64_t edge : Shape{1, 16, 256, lone_tile, tile, 2 * tile, 9 * tile, 100 * tile}) {
    for (const int64_t length : {edge - 1, edge, edge + 1}) {
      const std::vector<T> terms = random_terms<T>(length);
      const GuardedTensor x(context, type_for<T>, {length});
      x.write(terms);
      for (const bool inclusive : {false, true}) {
        const GuardedTensor y(context, type_for<T>, {length});
        context.run(Scan{x, y, inclusive});
        ASSERT_TRUE(y.read<T>() == plain_scan(terms, inclusive)) << length;
      }
    }
  }
}

template <class T>
void check_in_place(const Context& context, DType type, const std::vector<T>& terms) {
  for (const int64_t stride : {1, 3, -2}) {
    const GuardedTensor x(context, type, {static_cast<int64_t>(terms.size())}, {stride}, 1);
    x.write(terms);
    context.run(Scan{x, x, true});
    EXPECT_TRUE(x.read<T>() == plain_scan(terms, true)) << stride;
  }
}

class ScanTest : public BackendTest {
 protected:
  // A context whose long scans look back, if the device can run those.
  [[nodiscard]] std::optional<Context> looking_back() const {
    const Context own(context().device().id);
    return let_blocks_wait(own) ? std::optional(own) : std::nullopt;
  }

  [[nodiscard]] std::vector<Context> every_way() const {
    std::vector<Context> all = contexts();
    if (detail::has_forward_progress(context().device())) return all;
    if (const auto other = looking_back()) all.push_back(*other);
    return all;
  }
};
SYLVITE_ON_EVERY_BACKEND(ScanTest);

TEST_P(ScanTest, MatchesAPlainLoopRoundEveryTileEdge) {
  for (const Context& context : every_way()) {
    check_tile_edges<uint32_t>(context);
    check_tile_edges<uint64_t>(context);
  }
}

TEST_P(ScanTest, ScansMoreTilesThanOneTileOfSumsHolds) {
  const auto check = [&](auto zero, const char* variant) {
    using T = decltype(zero);
    const int64_t tile = tile_size(context(), type_for<T>, 1);
    const int64_t length = (tile * tile) + 5;
    if (length > 1 << 25 && context().device().is_gpu == 0) return;
    std::vector<T> terms = random_terms<T>(length);
    const std::vector<T> expected = plain_scan(terms, false);
    const Tensor x = view(terms.data(), {length});
    context().run(Scan{x, x}, {nullptr, 0, variant});
    EXPECT_TRUE(terms == expected) << variant;
  };
  check(uint32_t{}, "scan_tiles");
  check(uint64_t{}, "scan_wide_tiles");
}

TEST_P(ScanTest, WorksInPlaceAndOnStridedViews) {
  for (const Context& context : every_way()) {
    check_in_place(context, SYLVITE_INT32, random_terms<uint32_t>(50001));
    check_in_place(context, SYLVITE_INT64, random_terms<uint64_t>(50001));
  }
}

// With the first, every addition carries. With the second, the low words add up to exactly 2^32.
TEST_P(ScanTest, CarriesIntoTheHighWord) {
  for (const Context& context : every_way()) {
    for (const uint64_t term : {UINT64_MAX, uint64_t{1} << 31, uint64_t{UINT32_MAX}}) {
      check_in_place(context, SYLVITE_INT64, std::vector<uint64_t>(30001, term));
    }
  }
}

struct CountsLaunches : Spy {
  using Spy::Spy;
  void launch(const detail::GpuLaunch& launch) override {
    ++launches;
    Spy::launch(launch);
  }
  int launches = 0;
};

TEST_P(ScanTest, AWarmScanThatLooksBackIsOneLaunch) {
  const auto own = looking_back();
  if (!own) GTEST_SKIP() << "blocks do not wait for each other on this device";
  const Array x = own->allocate(SYLVITE_UINT32, {1 << 20});
  own->run(Scan{x, x});
  const auto& queue = Spy::on<CountsLaunches>(*own);
  own->run(Scan{x, x});
  EXPECT_EQ(queue.launches, 1);
  EXPECT_EQ(queue.allocations_copies_and_waits, 0);
}

// The long scans are one cycle of rounds apart, and the short ones between leave most of their
// words.
TEST_P(ScanTest, AnEarlierScansStatusWordsAreNeverTaken) {
  const auto own = looking_back();
  if (!own) GTEST_SKIP() << "blocks do not wait for each other on this device";
  const Array few = own->allocate(SYLVITE_UINT64, {5000});
  for (int cycle = 0; cycle < 3; ++cycle) {
    std::vector<uint32_t> terms = random_terms<uint32_t>(1000000 + cycle);
    const std::vector<uint32_t> expected = plain_scan(terms, false);
    const Tensor x = view(terms.data(), {1000000 + cycle});
    own->run(Scan{x, x});
    EXPECT_TRUE(terms == expected) << cycle;
    for (int call = 1; call < sum_status.last_round(); ++call) own->run(Scan{few, few});
    EXPECT_EQ(own->get()->status_round, sum_status.last_round());
  }
}

// It cannot use the context's status words, so it clears some of a workspace that is full of
// others.
TEST_P(ScanTest, LooksBackWhereLaunchesMayBeRepeatedOrOverlap) {
  struct Unordered : Spy {
    using Spy::Spy;
    bool runs_once_in_order() override { return false; }
  };
  const auto own = looking_back();
  if (!own) GTEST_SKIP() << "blocks do not wait for each other on this device";
  Spy::on<Unordered>(*own);
  for (const int64_t length : {300000, 299999}) {
    check_in_place(*own, SYLVITE_UINT32, random_terms<uint32_t>(length));
    check_in_place(*own, SYLVITE_UINT64, random_terms<uint64_t>(length));
  }
  EXPECT_EQ(own->get()->status_words.capacity(), 0);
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
