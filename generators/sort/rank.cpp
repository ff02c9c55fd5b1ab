#include "generators/sort/rank.h"

#include <algorithm>
#include <string>

#include "generators/common/thread_registers.h"
#include "generators/sort/nibble_counts.h"

namespace sylvite::sort {
namespace {

using namespace Halide;

constexpr int notes_per_word = 32 / nibble_bits;

enum Tally { lower_counts, upper_counts, latest_ranks, latest_nibbles, tally_words };
enum Note { ranks, nibbles };

// The counts of the stint that a worker is in once it has met that many items.
NibbleCounts counts_after(const Split& s, const Expr& met, const Expr& worker, const Expr& tile,
                          const Ranking& ranking) {
  const FuncRef tally = s.tally(met, worker, tile);
  return {tally[lower_counts], tally[upper_counts], ranking.wide != 0};
}

// A worker goes through its items. It counts their nibbles, from zero in each stint, and notes
// each item's nibble and its rank, which is that nibble's count so far.
void tally_nibbles(Split& s, const std::string& name, const Ranking& ranking,
                   const Target& target) {
  const Var met("met"), word("word"), worker("worker"), tile("tile");
  s.tally = Func(name + "_tally");
  s.tally(met, worker, tile) = Tuple(Words(tally_words, Expr(0U)));

  const RDom next(0, ranking.items, name + "_next");
  const Expr nibble = s.nibbles(next, worker, tile);
  NibbleCounts before = counts_after(s, next, worker, tile, ranking);
  for (Expr* half : {&before.lower, &before.upper}) *half = select(next % stint == 0, 0, *half);
  const NibbleCounts after = before.with_another(nibble);
  const auto noting = [&](const Expr& low_bits, Tally latest) {
    const Expr earlier = s.tally(next, worker, tile)[latest];
    return Intrinsics(target).shift_in(low_bits, earlier, 32 - nibble_bits);
  };
  s.tally(next + 1, worker, tile) = {after.lower, after.upper,
                                     noting(before.of(nibble), latest_ranks),
                                     noting(nibble, latest_nibbles)};

  // Notes enter a word from the top, so the last word's may not have reached the bottom.
  const Expr last = min((word + 1) * notes_per_word, ranking.items);
  const Expr unfilled = cast<uint32_t>((word + 1) * notes_per_word - last) * nibble_bits;
  const auto collected = [&](Tally latest) {
    return computed_here(s.tally(last, worker, tile)[latest] >> unfilled, target);
  };
  s.notes = Func(name + "_notes");
  s.notes(word, worker, tile) = {collected(latest_ranks), collected(latest_nibbles)};
}

// The exclusive prefix sum of the tallies, in the order of nibbles and then of workers.
void scan_tallies(Split& s, const std::string& name, const Ranking& ranking) {
  static_assert(team_size == pairs, "each worker then scans one pair of one team");
  const Var team("team"), member("member"), pair("pair"), half("half"), tile("tile");
  const int teams = ranking.workers / team_size;
  Expr both_counts = Expr(0U);
  for (int first = 0; first < ranking.items; first += stint) {
    const int end = std::min(first + stint, ranking.items);
    both_counts += counts_after(s, end, team * team_size + member, tile, ranking).pair(pair);
  }
  s.counts = Func(name + "_counts");
  s.counts(team, member, pair, tile) = both_counts;

  s.in_team = running_sum(name + "_in_team", team_size, [&](Expr k, Expr w, Expr t) -> Expr {
    return s.counts(w % teams, k, w / teams, t);
  });
  s.prefix = WorkerPrefix(name + "_prefix", ranking.workers,
                          [&](Expr w, Expr t) -> Expr { return s.in_team(team_size, w, t); });
  // The high halves start where the low ones end.
  const Expr scanner = pair * teams + team;
  const Expr both_starts = (s.prefix.before(ranking.workers, tile) << 16) +
                           s.prefix.before(scanner, tile) + s.in_team(member, scanner, tile);
  s.starts = Func(name + "_starts");
  s.starts(team, member, pair, half, tile) =
      select(half == 0, both_starts & 0xffff, both_starts >> 16);
}

void move_items(Split& s, const std::string& name, const Ranking& ranking) {
  const Var x("x"), item("item"), worker("worker"), tile("tile");
  const auto noted = [&](Note which) {
    const Expr word = s.notes(item / notes_per_word, worker, tile)[which];
    return (word >> cast<uint32_t>(item % notes_per_word * nibble_bits)) & 15;
  };
  Expr rank = noted(ranks);
  for (int end = stint; end < ranking.items; end += stint) {
    const Expr in_stint = counts_after(s, end, worker, tile, ranking).of(noted(nibbles)) & 15;
    rank += select(item >= end, in_stint, 0);
  }
  const Expr nibble = unsafe_promise_clamped(cast<int>(noted(nibbles)), 0, 15);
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
