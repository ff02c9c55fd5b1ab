#include "generators/primitives/block_rank.h"

#include <algorithm>
#include <stdexcept>

#include "generators/compiler/instruction_table.h"
#include "generators/primitives/packed.h"
#include "generators/primitives/placement.h"

namespace sylvite {
namespace {

using namespace Halide;

constexpr int nibbles_per_word = 32 / nibble_bits;

// The counters of this many neighbouring workers are raked by one worker.
constexpr int segment_length = 8;
static_assert(segment_length == counter_pairs, "each worker then rakes one pair of one segment");

// A worker's state after each item: its counters, and the ranks and digits of its latest 8 items.
enum State { lower_counts, upper_counts, latest_ranks, latest_digits, state_words };
enum Packed { ranks, digits };

}  // namespace

BlockRank::BlockRank(const std::string& name, const Func& items, const DigitOf& digit_of,
                     const Tiling& tiling, bool wide, const Machine& machine)
    : tiling_(tiling), wide_(wide), blocked_(name + "_blocked"), digits_(name + "_digits") {
  if (tiling.workers % 32 != 0 || tiling.size() > UINT16_MAX) {
    throw std::invalid_argument("a block rank needs whole warps, and a tile under 65,536 items");
  }
  const Var item("item"), worker("worker"), tile("tile");
  blocked_(item, worker, tile) = items(worker * tiling.items + item, tile);
  const FuncRef own = blocked_(item, worker, tile);
  digits_(item, worker, tile) =
      digit_of(own.size() == 1 ? std::vector<Expr>{own} : Tuple(own).as_vector());
  count_digits(name, machine);
  scan_counters(name);
  move_items(name);
}

// The counters of the round that a worker is in once it has met that many items.
NibbleCounts BlockRank::counts_after(const Expr& met, const Expr& worker, const Expr& tile) const {
  const FuncRef state = counting_(met, worker, tile);
  return {state[lower_counts], state[upper_counts], wide_};
}

// A worker goes through its items and counts their digits, from zero in each round. It keeps each
// item's digit and that digit's count so far, four bits each.
void BlockRank::count_digits(const std::string& name, const Machine& machine) {
  const Var met("met"), word("word"), worker("worker"), tile("tile");
  counting_ = Func(name + "_counting");
  counting_(met, worker, tile) = Tuple(std::vector<Expr>(state_words, Expr(0U)));

  const RDom next(0, tiling_.items, name + "_next");
  const Expr digit = digits_(next, worker, tile);
  NibbleCounts before = counts_after(next, worker, tile);
  for (Expr* half : {&before.lower, &before.upper}) {
    *half = select(next % counter_capacity == 0, 0, *half);
  }
  const NibbleCounts after = before.with_another(digit);
  const auto pushed = [&](const Expr& low_bits, State latest) {
    return shift_in(low_bits, counting_(next, worker, tile)[latest], 32 - nibble_bits, machine);
  };
  counting_(next + 1, worker, tile) = {after.lower, after.upper,
                                       pushed(before.of(digit), latest_ranks),
                                       pushed(digit, latest_digits)};

  // Nibbles enter a word from the top, so those of the last word may not have reached the bottom.
  const Expr last = min((word + 1) * nibbles_per_word, tiling_.items);
  const Expr unfilled = cast<uint32_t>((word + 1) * nibbles_per_word - last) * nibble_bits;
  const auto collected = [&](State latest) {
    return machine.run(instructions::evaluate_here,
                       {counting_(last, worker, tile)[latest] >> unfilled});
  };
  packed_ranks_ = Func(name + "_packed_ranks");
  packed_ranks_(word, worker, tile) = {collected(latest_ranks), collected(latest_digits)};
}

void BlockRank::scan_counters(const std::string& name) {
  const Var segment("segment"), place("place"), pair("pair"), half("half"), tile("tile");
  const int segments = tiling_.workers / segment_length;
  Expr both_counts = Expr(0U);
  for (int first = 0; first < tiling_.items; first += counter_capacity) {
    const int end = std::min(first + counter_capacity, tiling_.items);
    both_counts += counts_after(end, segment * segment_length + place, tile).pair(pair);
  }
  counters_ = Func(name + "_counters");
  counters_(segment, place, pair, tile) = both_counts;

  raked_ = running_sum(name + "_raked", segment_length, [&](Expr k, Expr w, Expr t) -> Expr {
    return counters_(w % segments, k, w / segments, t);
  });
  scan_ = BlockScan(name + "_prefix", tiling_.workers,
                    [&](Expr w, Expr t) -> Expr { return raked_(segment_length, w, t); });
  // The digits of the high halves start after all the items that the low halves count.
  const Expr raker = pair * segments + segment;
  const Expr both_starts = (scan_.before(tiling_.workers, tile) << 16) + scan_.before(raker, tile) +
                           raked_(place, raker, tile);
  starts_ = Func(name + "_starts");
  starts_(segment, place, pair, half, tile) =
      select(half == 0, both_starts & 0xffff, both_starts >> 16);
}

void BlockRank::move_items(const std::string& name) {
  const Var x("x"), item("item"), worker("worker"), tile("tile");
  const auto unpacked = [&](Packed which) {
    const Expr word = packed_ranks_(item / nibbles_per_word, worker, tile)[which];
    return (word >> cast<uint32_t>(item % nibbles_per_word * nibble_bits)) & 15;
  };
  Expr in_worker = unpacked(Packed::ranks);
  for (int end = counter_capacity; end < tiling_.items; end += counter_capacity) {
    const Expr in_round = counts_after(end, worker, tile).of(unpacked(Packed::digits)) & 15;
    in_worker += select(item >= end, in_round, 0);
  }
  const Expr digit = unsafe_promise_clamped(cast<int>(unpacked(Packed::digits)), 0, 15);
  ranks_ = Func(name + "_ranks");
  ranks_(item, worker, tile) =
      in_worker + starts_(worker / segment_length, worker % segment_length, digit % counter_pairs,
                          digit / counter_pairs, tile);

  // No two items race, because an item's rank is the number of items that sort before it.
  move_ = RDom(0, tiling_.items, 0, tiling_.workers, name + "_move");
  const Expr rank = cast<int>(ranks_(move_.x, move_.y, tile));
  sorted_ = Func(name + "_sorted");
  sorted_(x, tile) = Tuple(std::vector<Expr>(blocked_.outputs(), undef<uint32_t>()));
  sorted_(unsafe_promise_clamped(rank, 0, tiling_.size() - 1), tile) =
      blocked_(move_.x, move_.y, tile);
}

void BlockRank::schedule_in_block(const LoopLevel& block, const LoopLevel& outside) {
  const Var segment = starts_.args()[0], place = starts_.args()[1];
  const Var pair = starts_.args()[2], half = starts_.args()[3];
  const Var thread("thread");
  // With this padding, neighbouring threads meet no bank conflict, whether they are neighbours in a
  // segment or rake neighbouring segments, and whichever pairs they look up.
  const int padded_segments = (tiling_.workers + 32) / segment_length;

  for (const Func& stage : {blocked_, digits_, counting_, packed_ranks_, raked_, ranks_}) {
    kept_by_threads(stage, block);
  }
  in_shared(counters_, block)
      .bound_storage(segment, padded_segments)
      .reorder(pair, place, segment)
      .fuse(place, segment, thread)
      .unroll(pair)
      .gpu_threads(thread);
  scan_.schedule_in_block(block);
  scan_.hoist_storage(outside);
  in_shared(starts_, block)
      .bound_storage(segment, padded_segments)
      .reorder(half, place, segment, pair)
      .fuse(segment, pair, thread)
      .unroll(half)
      .unroll(place)
      .gpu_threads(thread);
  // Every rank is known before any item moves, so the items can overwrite the counters.
  in_shared(sorted_, block).update().allow_race_conditions().unroll(move_.x).gpu_threads(move_.y);
}

}  // namespace sylvite
