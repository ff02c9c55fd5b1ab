// The block-wide primitives. On a GPU they also exercise the placements of placement.h.
#include <algorithm>
#include <numeric>

#include "generators/compiler/passes.h"
#include "generators/primitives/block_rank.h"
#include "generators/primitives/block_scan.h"
#include "generators/primitives/placement.h"
#include "tests/compiler/model.h"

namespace sylvite::test {
namespace {

constexpr int tile_count = 3;

// Random tiles, of which the first starts with `example`.
Buffer<uint32_t> tiles_of(int size, const Bits& example) {
  std::mt19937 random(2);
  Buffer<uint32_t> tiles(size, tile_count);
  for (uint32_t& value : tiles) value = random();
  std::copy(example.begin(), example.end(), tiles.begin());
  return tiles;
}

Bits tile_in(const Buffer<uint32_t>& tiles, int tile) {
  return {&tiles(0, tile), &tiles(0, tile) + tiles.width()};
}

TEST_P(OnDevice, BlockScan) {
  constexpr int workers = 64;
  const Buffer<uint32_t> values = tiles_of(workers, {3, 1, 4, 1, 5, 9});
  const ImageParam input = argument(values);
  // With 32 threads, each stands in for two workers.
  const int threads = 32;
  const Var worker, tile;
  BlockScan scan("scan", workers, [&](const Expr& w, const Expr& t) { return input(w, t); });
  Func sums;
  sums(worker, tile) = {scan.before(worker, tile), scan.before(workers, tile)};
  sums.bound(worker, 0, workers);
  if (is_gpu()) {
    stripe(sums.gpu_blocks(tile), worker, threads);
    scan.schedule_in_block({sums, tile}, threads);
  } else {
    scan.schedule_in_task({sums, tile});
  }

  const Realization result = realized(sums, {workers, tile_count}, target());
  const Bits example = tile_in(result[0], 0);
  EXPECT_EQ(Bits(example.begin(), example.begin() + 7), (Bits{0, 3, 4, 8, 9, 14, 23}));
  for (int t = 0; t < tile_count; ++t) {
    Bits expected = tile_in(values, t);
    const uint32_t total = std::accumulate(expected.begin(), expected.end(), 0U);
    std::exclusive_scan(expected.begin(), expected.end(), expected.begin(), 0U);
    EXPECT_EQ(tile_in(result[0], t), expected);
    EXPECT_EQ(tile_in(result[1], t), Bits(workers, total));
  }
}

// Sorts by the low nibble. The other bits show whether the sort is stable.
Buffer<uint32_t> ranked(const Buffer<uint32_t>& tiles, const Tiling& tiling, bool wide,
                        const Target& target) {
  const Var x, tile, grid;
  Func items, sorted;
  items(x, tile) = argument(tiles)(x, tile);
  const auto low_nibble = [](const Exprs& item) { return item[0] & 15; };
  BlockRank rank("rank", items, low_nibble, tiling, wide, Machine(target));
  sorted(x, tile) = rank.sorted()(x, tile);
  sorted.bound(x, 0, tiling.size());
  Passes passes;
  if (target.has_gpu_feature()) {
    stripe(sorted.split(tile, grid, tile, 1).gpu_blocks(grid), x, tiling.workers);
    rank.schedule_in_block({sorted, tile}, {sorted, grid});
    passes.ask(keep_thread_registers());
    passes.ask(drop_idle_barriers());
  } else {
    for (const auto& [name, stage] : Internal::find_transitive_calls(rank.sorted().function())) {
      if (name.rfind("rank", 0) == 0) Func(stage).compute_at(sorted, tile);
    }
  }
  return realized(sorted, {tiling.size(), tile_count}, target, passes)[0];
}

void expect_stable_sorts(const Buffer<uint32_t>& tiles, const Buffer<uint32_t>& result) {
  for (int t = 0; t < tile_count; ++t) {
    Bits expected = tile_in(tiles, t);
    std::stable_sort(expected.begin(), expected.end(),
                     [](uint32_t a, uint32_t b) { return a % 16 < b % 16; });
    EXPECT_EQ(tile_in(result, t), expected) << "tile " << t;
  }
}

TEST(BlockRank, TheWorkedExample) {
  // Each item is its place and then its digit. The other workers' digits all come after these.
  Bits example{0x02, 0x10, 0x22, 0x30, 0x41, 0x52};
  example.resize(96, 15);
  const Buffer<uint32_t> tiles = tiles_of(96, example);
  const Buffer<uint32_t> result = ranked(tiles, {32, 3}, true, target_for("cpu"));
  const std::array ranks{3, 0, 4, 1, 2, 5};
  for (int i = 0; i < 6; ++i) EXPECT_EQ(result(ranks.at(i), 0), example[i]);
  expect_stable_sorts(tiles, result);
}

// A worker with 17 items counts in two rounds, and equal digits fill its counter in the first.
TEST_P(OnDevice, BlockRank) {
  const Tiling tiling{32, 17};
  Bits equal_digits(tiling.size());
  for (std::size_t i = 0; i < equal_digits.size(); ++i) equal_digits[i] = 16 * i + 9;
  const Buffer<uint32_t> tiles = tiles_of(tiling.size(), equal_digits);
  expect_stable_sorts(tiles, ranked(tiles, tiling, GetParam() == "cuda", target()));
}

TEST(BlockPrimitives, RefuseSizesThatTheyCannotTake) {
  const Buffer<uint32_t> tiles = tiles_of(1, {});
  EXPECT_TRUE(throws("a multiple of 16 workers", [] { BlockScan("scan", 24, {}); }));
  EXPECT_TRUE(throws("whole warps", [&] { ranked(tiles, {48, 1}, false, target_for("cpu")); }));
  EXPECT_TRUE(throws("under 65,536", [&] { ranked(tiles, {1024, 64}, false, target_for("cpu")); }));
}

}  // namespace
}  // namespace sylvite::test
