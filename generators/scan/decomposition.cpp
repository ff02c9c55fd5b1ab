#include "generators/scan/decomposition.h"

#include "generators/primitives/zero_padding.h"

namespace sylvite::scan {

using namespace Halide;

ReduceStages define_reduce(const Inputs& inputs, const Tiling& tiling) {
  ReduceStages s;
  const Var item("item"), round("round");
  const Expr length = inputs.x.width();
  const Expr first = ((length - 1) / inputs.tile_size - s.tile) * inputs.tile_size;
  const Expr x = (round * tiling.items + item) * tiling.workers + s.worker;
  s.terms(item, round, s.worker, s.tile) =
      padded_read(inputs.x, first, x, min(length - first, inputs.tile_size), Expr(0U));

  const Expr rounds = (inputs.tile_size + tiling.size() - 1) / tiling.size();
  s.term = RDom(0, tiling.items, 0, rounds, "term");
  s.worker_sums(s.worker, s.tile) = Expr(0U);
  s.worker_sums(s.worker, s.tile) += s.terms(s.term.x, s.term.y, s.worker, s.tile);

  constexpr int groups = 16;
  Expr group_sum = Expr(0U);
  for (int i = 0; i < tiling.workers; i += groups) group_sum += s.worker_sums(s.worker + i, s.tile);
  s.group_sums(s.worker, s.tile) = group_sum;
  Expr tile_sum = Expr(0U);
  for (int i = 0; i < groups; ++i) tile_sum += s.group_sums(i, s.tile);
  s.output(s.tile) = tile_sum;
  return s;
}

TileStages define_tiles(const Inputs& inputs, const Tiling& tiling) {
  TileStages s;
  const Var x("x"), item("item"), worker("worker"), tile("tile");
  const Expr length = inputs.x.width();
  const Expr tiles = (length + tiling.size() - 1) / tiling.size();
  const Expr first = tile * tiling.size();
  s.fetched(item, worker, tile) = padded_read(inputs.x, first + worker, item * tiling.workers,
                                              length - first - worker, Expr(0U));
  s.loaded(x, tile) = s.fetched(x / tiling.workers, x % tiling.workers, tile);

  s.running = running_sum("running", tiling.items, [&](Expr k, Expr w, Expr t) -> Expr {
    return s.loaded(w * tiling.items + k, t);
  });
  s.prefix = BlockScan("prefix", tiling.workers,
                       [&](Expr w, Expr t) -> Expr { return s.running(tiling.items, w, t); });
  const Expr base = padded_read(inputs.bases, tile, 0, inputs.bases.width() - 1, Expr(0U));
  const Expr owner = x / tiling.items;
  const Expr k = x % tiling.items;
  s.sums(x, tile) =
      base + s.prefix.before(owner, tile) +
      select(inputs.inclusive != 0, s.running(k + 1, owner, tile), s.running(k, owner, tile));

  // Each element has one writer. A tile is read whole before it is written, so the output may be
  // the input.
  s.store = RDom(0, tiling.items, 0, tiling.workers, 0, tiles, "store");
  const Expr place = s.store.x * tiling.workers + s.store.y;
  const Expr index = s.store.z * tiling.size() + place;
  s.store.where(is_index(index, length));
  s.output(x) = undef<uint32_t>();
  s.output(unsafe_promise_clamped(index, 0, length - 1)) = s.sums(place, s.store.z);
  return s;
}

}  // namespace sylvite::scan
