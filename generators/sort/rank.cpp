#include "generators/sort/rank.h"

#include <string>

#include "generators/common/thread_registers.h"

namespace sylvite::sort {
namespace {

using namespace Halide;

constexpr int nibble_bits = 4;
constexpr int pairs = 8;
constexpr int nibbles_per_word = 32 / nibble_bits;

enum Tally { lower_counts, upper_counts, latest_ranks, latest_nibbles, tally_words };

// A worker goes through its items, counting nibbles 0 to 7 in one word and 8 to 15 in another. An
// item's rank is its nibble's count so far. Two more words collect the latest ranks and nibbles.
void tally_nibbles(Split& s, const std::string& name, const Ranking& ranking,
                   const Target& target) {
  const Var met("met"), word("word"), worker("worker"), tile("tile");
  const RDom next(0, ranking.items, name + "_next");
  s.tally = Func(name + "_tally");
  s.tally(met, worker, tile) = Tuple(Words(tally_words, Expr(0U)));

  const Expr nibble = s.nibbles(next, worker, tile);
  const Expr field = nibble * nibble_bits;
  const Tuple tally = s.tally(next, worker, tile);
  const auto count = [&](const Expr& to_lower, const Expr& to_upper, const Expr& rank) {
    const auto push = [&](const Expr& low_bits, const Expr& collected) {
      return Intrinsics(target).shift_in(low_bits, collected, 32 - nibble_bits);
    };
    s.tally(next + 1, worker, tile) = {
        tally[lower_counts] + to_lower, tally[upper_counts] + to_upper,
        push(rank, tally[latest_ranks]), push(nibble, tally[latest_nibbles])};
  };
  if (ranking.wide != 0) {
    const Expr one = cast<uint64_t>(1) << field;
    const Expr both = (cast<uint64_t>(tally[upper_counts]) << 32) | tally[lower_counts];
    count(cast<uint32_t>(one), cast<uint32_t>(one >> 32), cast<uint32_t>(both >> field));
  } else {
    const Expr one = Expr(1U) << (field & 31);
    const Expr to_upper = one * (field >> 5);
    count(one - to_upper, to_upper,
          select(field < 32, tally[lower_counts], tally[upper_counts]) >> (field & 31));
  }

  const Expr last = min((word + 1) * nibbles_per_word, ranking.items);
  const Expr unfilled = cast<uint32_t>((word + 1) * nibbles_per_word - last) * nibble_bits;
  const auto collected = [&](int which) {
    return computed_here(s.tally(last, worker, tile)[which] >> unfilled, target);
  };
  s.notes = Func(name + "_notes");
  s.notes(word, worker, tile) = {collected(latest_ranks), collected(latest_nibbles)};
}

// The exclusive prefix sum of the tallies, in the order of nibbles and then of workers.
void scan_tallies(Split& s, const std::string& name, const Tiling& tiling) {
  static_assert(team_size == pairs, "each worker then scans one pair of one team");
  const Var team("team"), member("member"), pair("pair"), half("half"), tile("tile");
  const int teams = tiling.workers / team_size;
  const FuncRef tally = s.tally(tiling.items, team * team_size + member, tile);
  const Expr lower = tally[lower_counts];
  const Expr upper = tally[upper_counts];
  const Expr four_pairs =
      select(pair < 4, (lower & 0xffff) | (upper << 16), (lower >> 16) | (upper >> 16 << 16));
  s.counts = Func(name + "_counts");
  s.counts(team, member, pair, tile) =
      (four_pairs >> cast<uint32_t>(pair % 4 * nibble_bits)) & 0x000f000f;

  s.in_team = running_sum(name + "_in_team", team_size, [&](Expr k, Expr w, Expr t) -> Expr {
    return s.counts(w % teams, k, w / teams, t);
  });
  s.prefix = WorkerPrefix(name + "_prefix", tiling.workers,
                          [&](Expr w, Expr t) -> Expr { return s.in_team(team_size, w, t); });
  // The high halves start where the low ones end.
  const Expr scanner = pair * teams + team;
  const Expr both = (s.prefix.before(tiling.workers, tile) << 16) + s.prefix.before(scanner, tile) +
                    s.in_team(member, scanner, tile);
  s.starts = Func(name + "_starts");
  s.starts(team, member, pair, half, tile) = select(half == 0, both & 0xffff, both >> 16);
}

void move_items(Split& s, const std::string& name, const Ranking& ranking) {
  const Var x("x"), item("item"), worker("worker"), tile("tile");
  const auto noted = [&](int which) {
    const Expr word = s.notes(item / nibbles_per_word, worker, tile)[which];
    return (word >> cast<uint32_t>(item % nibbles_per_word * nibble_bits)) & 15;
  };
  const Expr rank = noted(0);
  const Expr nibble = unsafe_promise_clamped(cast<int>(noted(1)), 0, 15);
  s.places = Func(name + "_places");
  s.places(item, worker, tile) =
      rank + s.starts(worker / team_size, worker % team_size, nibble % pairs, nibble / pairs, tile);

  // No two items race: an item's place is the number of items that sort before it.
  s.move = RDom(0, ranking.items, 0, ranking.workers, name + "_move");
  const Expr place = cast<int>(s.places(s.move.x, s.move.y, tile));
  s.sorted = Func(name + "_sorted");
  s.sorted(x, tile) = Tuple(Words(s.held.outputs(), undef<uint32_t>()));
  s.sorted(unsafe_promise_clamped(place, 0, ranking.size() - 1), tile) =
      s.held(s.move.x, s.move.y, tile);
}

Split split_by_nibble(const Func& items, const Digit& digit, int skipped, const Ranking& ranking,
                      const Target& target) {
  const std::string name = skipped == 0 ? "low" : "high";
  const Var item("item"), worker("worker"), tile("tile");
  Split s;
  s.held = Func(name + "_held");
  s.held(item, worker, tile) = items(worker * ranking.items + item, tile);
  s.nibbles = Func(name + "_nibbles");
  s.nibbles(item, worker, tile) = digit.nibble(skipped).of(words_of(s.held(item, worker, tile)));
  tally_nibbles(s, name, ranking, target);
  scan_tallies(s, name, ranking);
  move_items(s, name, ranking);
  return s;
}

}  // namespace

RankedTile rank_tile(const Items& items, const Func& remaining, const Digit& digit,
                     const Ranking& ranking, const Target& target) {
  const Var x("x"), item("item"), worker("worker"), tile("tile");
  RankedTile s;
  const Expr first = tile * ranking.size() + worker;
  s.fetched(item, worker, tile) = Tuple(Words(items.words.size(), undef<uint32_t>()));
  // All but the last tile need one test for each worker, not one for each item.
  const Expr has_all = remaining(worker, tile) > (ranking.items - 1) * ranking.workers;
  RDom all(0, ranking.items, "all");
  all.where(has_all);
  s.fetched(all, worker, tile) = Tuple(items.read(first + all * ranking.workers));
  RDom some(0, ranking.items, "some");
  some.where(!has_all);
  s.fetched(some, worker, tile) =
      Tuple(items.read(first, some * ranking.workers, remaining(worker, tile)));
  s.loaded(x, tile) = s.fetched(x / ranking.workers, x % ranking.workers, tile);
  s.sorted = s.loaded;
  for (int skipped = 0; skipped < digit_bits; skipped += nibble_bits) {
    s.sorted =
        s.splits.emplace_back(split_by_nibble(s.sorted, digit, skipped, ranking, target)).sorted;
  }
  return s;
}

}  // namespace sylvite::sort
