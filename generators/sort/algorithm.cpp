#include "generators/sort/algorithm.h"

namespace sylvite::sort {
namespace {

using namespace Halide;

// counts(digit, row), and 0 for digit -1 or a row past the end.
Expr count_at(const ImageParam& counts, const Expr& digit, const Expr& row) {
  return select(digit >= 0 && row < counts.height(),
                counts(max(digit, 0), safe_index(row, counts.height())), 0);
}

// The scan has done the lower levels. The top one has few rows, so each tile adds them up itself.
void define_shift(ScatterStages& s, const Inputs& inputs) {
  const Var digit("digit"), tile("tile");
  constexpr int batch = 8;
  const Expr own_row = tile >> cast<uint32_t>(chunk_bits * inputs.levels);
  s.other_row = RDom(0, batch, 0, (inputs.counts.height() + batch - 2) / batch, "other_row");
  const Expr other = s.other_row.y * batch + s.other_row.x;
  const Expr later = select(other >= own_row, 1, 0);
  s.top_shift(digit, tile) += count_at(inputs.counts, digit - later, other + later);

  Expr shift = s.top_shift(digit, tile);
  for (int level = 0; level < max_levels; ++level) {
    const ImageParam& shifts = inputs.shifts[level];
    const Expr row = tile >> (chunk_bits * level);
    const Expr stored = unsafe_promise_clamped(row + row / chunk_rows, 0, shifts.height() - 1);
    shift += Intrinsics::lazy_select(level < inputs.levels, shifts(digit, stored), Expr(0U));
  }
  s.shift(digit, tile) = shift;
}

}  // namespace

CountStages count_digits(const Inputs& inputs, const Tiling& tiling, int copies,
                         const Type& counter) {
  CountStages s;
  const Var item("item"), round("round"), worker("worker"), copy("copy");
  const Expr first = s.tile * inputs.tile_size;
  // A Func, or Halide would read the count on the host to work out bounds.
  s.present(worker, s.tile) = clamp(inputs.items.length() - first, 0, inputs.tile_size);
  const Expr start = round * tiling.size() + worker;
  s.digits(item, round, worker, s.tile) = inputs.digit.of(
      inputs.items.read(first + start, item * tiling.workers, s.present(worker, s.tile) - start));

  // Workers that share counters must add atomically.
  const Expr rounds = (inputs.tile_size + tiling.size() - 1) / tiling.size();
  s.key = RDom(0, tiling.items, 0, rounds, 0, tiling.workers, "key");
  s.tallies(copy, s.digit, s.tile) = cast(counter, 0);
  s.tallies(s.key.z % copies, digit_index(s.digits(s.key.x, s.key.y, s.key.z, s.tile)), s.tile) +=
      cast(counter, 1);

  Expr total = Expr(0U);
  for (int i = 0; i < copies; ++i) total += s.tallies(i, s.digit, s.tile);
  s.digit_counts(s.digit, s.tile) = total;
  s.prefix = WorkerPrefix(
      "prefix", digit_values, [&](Expr d, Expr t) -> Expr { return s.digit_counts(d, t); },
      [](Expr /*total*/, Expr /*tile*/) { return Expr(0U); });
  // Padding has the greatest digit, so it is whatever exceeds the keys that are present.
  s.output(s.digit, s.tile) =
      min(s.prefix.before(s.digit, s.tile) + s.digit_counts(s.digit, s.tile),
          cast<uint32_t>(s.present(s.digit, s.tile)));
  return s;
}

ScanStages scan_counts(const Inputs& inputs) {
  ScanStages s;
  const auto running = [&](const std::string& name, int less) {
    return running_sum(name, chunk_rows, [&](Expr row, Expr digit, Expr chunk) {
      return count_at(inputs.counts, digit - less, chunk * chunk_rows + row);
    });
  };
  s.up_to = running("up_to", 0);
  s.below = running("below", 1);
  const Expr later_rows =
      s.below(chunk_rows, s.digit, s.chunk) - s.below(min(s.row + 1, chunk_rows), s.digit, s.chunk);
  s.output(s.digit, s.row, s.chunk) = s.up_to(s.row, s.digit, s.chunk) + later_rows;
  return s;
}

ScatterStages scatter_items(const Inputs& inputs, const Ranking& tiling, const Target& target) {
  ScatterStages s;
  const Var x("x"), item("item"), worker("worker"), tile("tile");
  const Items& items = inputs.items;
  const bool alone = tiling.workers == 1;
  const Expr tile_size = alone ? inputs.tile_size : tiling.size();
  s.remaining(worker, tile) = items.length() - (tile * tile_size + worker);
  s.ranked = alone ? rank_in_turn(items, s.remaining, inputs.digit, tile_size, inputs.tile_counts)
                   : rank_together(items, s.remaining, inputs.digit, tiling, target);
  define_shift(s, inputs);

  // Neighbouring workers take neighbouring items, so that they write runs.
  s.moved(item, worker, tile) = s.ranked.sorted(item * tiling.workers + worker, tile);
  s.digits(item, worker, tile) = inputs.digit.of(words_of(s.moved(item, worker, tile)));

  // No two items race: the shifts give each digit of each tile a stretch of the output to itself.
  const Expr tiles = (items.capacity() + tile_size - 1) / tile_size;
  const Expr each = tile_size / tiling.workers;
  s.store = RDom(0, each, 0, 2, 0, tiling.workers, 0, tiles, "store");
  const auto& [i, tested, w, t] = std::tie(s.store.x, s.store.y, s.store.z, s.store.w);
  s.store.where(is_index(t * tile_size, items.length()));
  const auto is_present = [&](Expr k, Expr by, Expr of) {
    return k * tiling.workers < s.remaining(by, of);
  };
  // A worker whose last item is present need not test the others.
  s.store.where(is_present(each - 1, w, t) == (tested == 0));
  s.store.where(tested == 0 || is_present(i, w, t));
  const Expr place = cast<int>(s.shift(digit_index(s.digits(i, w, t)), t)) + i * tiling.workers + w;
  s.output(x) = Tuple(Words(items.words.size(), undef<uint32_t>()));
  s.output(unsafe_promise_clamped(place, 0, items.capacity() - 1)) = s.moved(i, w, t);
  return s;
}

PlainStages add_up_counts(const Inputs& inputs) {
  const Var digit("digit");
  const RDom row(0, inputs.counts.height(), "row");
  Func histogram("histogram");
  histogram(digit) = sum(inputs.counts(digit, row) - count_at(inputs.counts, digit - 1, row));
  return {histogram};
}

PlainStages write_indices(const Inputs& inputs) {
  const Var word("word"), i("i");
  const Expr index = Intrinsics::lazy_select(
      inputs.numbered != 0, cast<uint32_t>(i),
      inputs.items.words[0](unsafe_promise_clamped(i, 0, inputs.items.capacity() - 1)));
  Func indices("indices");
  indices(word, i) =
      select(i < inputs.items.length(), select(word == 0, index, 0), undef<uint32_t>());
  return {indices};
}

}  // namespace sylvite::sort
