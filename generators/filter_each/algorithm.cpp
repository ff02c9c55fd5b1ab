#include "generators/filter_each/algorithm.h"

#include "generators/filter_each/spec.h"
#include "generators/primitives/zero_padding.h"

namespace sylvite::filter_each {

using namespace Halide;

Stages define(const Inputs& in, const Conversion& load, const Conversion& store) {
  Stages s;
  const auto has_edges = [&](Edges kind) { return in.edges == static_cast<int>(kind); };
  const auto source = [&](const Expr& i, const Expr& extent) {
    const Expr reflected = min(max(i, -i), 2 * (extent - 1) - i);
    return clamp(select(has_edges(Edges::reflect), reflected, i), 0, extent - 1);
  };
  const Expr width = in.images.width(), height = in.images.height();
  const Expr sample = load(in.images(source(s.x, width), source(s.y, height), s.channel, s.image));
  const Expr inside = is_index(s.x, width) && is_index(s.y, height);
  s.padded(s.x, s.y, s.channel, s.image) = select(inside || !has_edges(Edges::zeros), sample, 0);

  // The clamps change no size that the driver accepts. They bound what a tile reads.
  const Expr taps_x = clamp(in.filters.width(), 1, max_taps);
  const Expr taps_y = clamp(in.filters.height(), 1, max_taps);
  s.tap = RDom(0, taps_x, 0, taps_y, "tap");
  const auto oriented = [&](const Expr& k, const Expr& taps, const Expr& extent) {
    return unsafe_promise_clamped(select(in.flip_filter, k, taps - 1 - k), 0, extent - 1);
  };
  const Expr weight = in.filters(oriented(s.tap.x, taps_x, in.filters.width()),
                                 oriented(s.tap.y, taps_y, in.filters.height()), s.image);
  s.total(s.x, s.y, s.channel, s.image) +=
      weight * s.padded(s.x + s.tap.x - taps_x / 2, s.y + s.tap.y - taps_y / 2, s.channel, s.image);
  s.filtered(s.x, s.y, s.channel, s.image) = store(in.gain * s.total(s.x, s.y, s.channel, s.image));
  return s;
}

}  // namespace sylvite::filter_each
