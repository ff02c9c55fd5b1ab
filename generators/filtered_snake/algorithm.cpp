#include "generators/filtered_snake/algorithm.h"

#include "generators/filtered_snake/spec.h"

namespace sylvite::filtered_snake::formula {
namespace {

using namespace Halide;

const Var t("t"), n("n"), c("c"),
    b("b");  // A time, a sample at twice the rate, a channel, an item.

Expr with_ends_repeated(const Expr& index, const Expr& length) {
  return clamp(index, 0, length - 1);
}

Expr tap(const ImageParam& filter, const Expr& k) { return cast<double>(filter(k)); }

Expr value_of(const ImageParam& parameter, const Inputs& in, const Expr& channel) {
  return select(in.logscale, exp(parameter(channel)), parameter(channel));
}

Expr divisor(const Inputs& in, const Expr& channel) {
  return value_of(in.beta, in, channel) + Expr(1e-9);
}

// Step 1. Input i reaches the samples 2i + k - 5, through tap k.
Func upsampled(const Inputs& in) {
  const RDom k(0, filter_taps);
  const Expr source = with_ends_repeated((n + reach - k) / 2, in.x.width());
  Func v("v");
  v(n, c, b) += select((n + reach - k) % 2 == 0, 2 * tap(in.fu, k) * in.x(source, c, b), 0);
  return v;
}

}  // namespace

Func forward(const Inputs& in) {
  const Func v = upsampled(in);

  // Step 2.
  Func activated("activated");
  const Expr sine = sin(value_of(in.alpha, in, c) * v(n, c, b));
  activated(n, c, b) = v(n, c, b) + sine * sine / divisor(in, c);

  // Step 3.
  const RDom k(0, filter_taps);
  Func y("y");
  y(t, c, b) +=
      tap(in.fd, k) * activated(with_ends_repeated(2 * t + k - reach, 2 * in.x.width()), c, b);
  return y;
}

// Each step in reverse: whatever a value was read from gets a share of its gradient.
Gradients backward(const Inputs& in, const ImageParam& dy) {
  const Expr length = in.x.width();
  const Func v = upsampled(in);

  const RDom read(0, filter_taps, 0, length);
  Func d_activated("d_activated");
  d_activated(n, c, b) = Expr(0.0);
  d_activated(with_ends_repeated(2 * read.y + read.x - reach, 2 * length), c, b) +=
      tap(in.fd, read.x) * dy(read.y, c, b);

  Func angle("angle"), dv("dv");
  angle(n, c, b) = value_of(in.alpha, in, c) * v(n, c, b);
  dv(n, c, b) = d_activated(n, c, b) *
                (1 + value_of(in.alpha, in, c) * sin(2 * angle(n, c, b)) / divisor(in, c));

  Gradients d;
  const RDom spread(0, filter_taps, 0, 2 * length);
  const Expr twice_the_source = spread.y + reach - spread.x;
  d.x(t, c, b) = Expr(0.0);
  d.x(with_ends_repeated(twice_the_source / 2, length), c, b) +=
      select(twice_the_source % 2 == 0, 2 * tap(in.fu, spread.x) * dv(spread.y, c, b), 0);

  const RDom all(0, 2 * length, 0, in.x.dim(2).extent());
  const Expr gradient = d_activated(all.x, c, all.y);
  const Expr sine = sin(angle(all.x, c, all.y));
  const auto scale = [&](const ImageParam& p) {
    return select(in.logscale, value_of(p, in, c), 1);
  };
  d.alpha(c) += scale(in.alpha) * gradient * v(all.x, c, all.y) * sin(2 * angle(all.x, c, all.y)) /
                divisor(in, c);
  d.beta(c) -= scale(in.beta) * gradient * sine * sine / (divisor(in, c) * divisor(in, c));
  return d;
}

}  // namespace sylvite::filtered_snake::formula
