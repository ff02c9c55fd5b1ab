// The steps are numbered as in docs/jpeg.md. `distort`, at the end, puts them together.
#include "generators/jpeg/algorithm.h"

#include <algorithm>
#include <string>
#include <utility>

#include "generators/jpeg/tables.h"

namespace sylvite::jpeg::formula {
namespace {

using namespace Halide;

// value / 2^bits, with halves rounded up.
Expr descale(const Expr& value, int bits) { return (value + (1 << (bits - 1))) >> bits; }

// A plane is a Func of (x, y) whose values are int32.
class Steps {
 public:
  Steps(const ImageParam& picture, Expr quality, Sampling sampling)
      : picture_(picture),
        quality_(std::move(quality)),
        across_(sampling == Sampling::s420 || sampling == Sampling::s422 ? 2 : 1),
        down_(sampling == Sampling::s420 ? 2 : 1),
        last_column_((picture.dim(1).extent() - 1) / across_),
        last_row_((picture.dim(2).extent() - 1) / down_) {
    cosines_.for_each_element([&](int u, int x) { cosines_(u, x) = cosine(u, x); });
    std::copy(base_steps.begin(), base_steps.end(), tables_.data());
  }

  // The picture, padded to the right and downwards with its last pixel.
  [[nodiscard]] Expr channel(int c) const {
    return cast<int>(picture_(c, clamp(x_, 0, picture_.dim(1).extent() - 1),
                              clamp(y_, 0, picture_.dim(2).extent() - 1)));
  }

  // 1. RGB becomes YCbCr.
  [[nodiscard]] std::array<Func, 3> to_ycbcr() const {
    const auto weigh = [&](const RgbWeights& w, int rounding) {
      return (w.red * channel(0) + w.green * channel(1) + w.blue * channel(2) + rounding) >>
             colour_bits;
    };
    constexpr int half = colour_one / 2;
    return {plane("luma", weigh(y_weights, half)), plane("cb", 128 + weigh(cb_weights, half - 1)),
            plane("cr", 128 + weigh(cr_weights, half - 1))};
  }

  // 2. Chroma is averaged, with a bias that alternates by column, and padded with its own last row.
  [[nodiscard]] Func downsample(const Func& chroma) const {
    if (across_ == 1) return chroma;
    const RDom k(0, across_, 0, down_);
    const Expr total = sum(chroma(across_ * x_ + k.x, down_ * min(y_, last_row_) + k.y));
    return plane("downsampled", (total + x_ % 2 + down_ - 1) / (across_ * down_));
  }

  // 3. Each 8×8 block goes through the DCT, rows first. The coefficients are 8 times too large.
  [[nodiscard]] Func dct(const Func& samples) const {
    const RDom k(0, 8);
    const Expr row_sum = sum(cosines_(x_ % 8, k) * (samples(x_ / 8 * 8 + k, y_) - 128));
    const Func rows = plane("dct_rows", descale(row_sum, cosine_bits - guard_bits));
    const Expr column_sum = sum(cosines_(y_ % 8, k) * rows(x_, y_ / 8 * 8 + k));
    return plane("dct", descale(column_sum, cosine_bits + guard_bits));
  }

  // Each is then rounded to a multiple of its step, halves away from zero, which is the loss.
  [[nodiscard]] Func quantise(const Func& coefficients, int table) const {
    const Expr step = scaled_step(tables_(x_ % 8, y_ % 8, table), quality_);
    const Expr value = coefficients(x_, y_);
    const Expr steps = (max(value, -value) + 4 * step) / (8 * step);
    return plane("quantised", select(value < 0, -steps, steps) * step);
  }

  // 4. The inverse DCT takes columns first, and saturates.
  [[nodiscard]] Func inverse_dct(const Func& coefficients) const {
    const RDom k(0, 8);
    const Expr column_sum = sum(cosines_(k, y_ % 8) * coefficients(x_, y_ / 8 * 8 + k));
    const Func columns = plane("idct_columns", descale(column_sum, cosine_bits - guard_bits));
    const Expr row_sum = sum(cosines_(k, x_ % 8) * columns(x_ / 8 * 8 + k, y_));
    return plane("idct", clamp(128 + descale(row_sum, cosine_bits + guard_bits + 3), 0, 255));
  }

  // 5. Chroma is upsampled, with weights of 3 for the nearer sample and 1 for the other. In
  // pictures up to 4 pixels wide it is replicated.
  [[nodiscard]] Func upsample(const Func& chroma) const {
    if (across_ == 1) return chroma;
    const auto other = [](const Expr& at, const Expr& last) {
      return clamp(at / 2 + select(at % 2 == 0, -1, 1), 0, last);
    };
    const auto column = [&](const Expr& x) -> Expr {
      return down_ == 1 ? chroma(x, y_) : 3 * chroma(x, y_ / 2) + chroma(x, other(y_, last_row_));
    };
    const Expr total = 3 * column(x_ / 2) + column(other(x_, last_column_));
    const Expr blended = down_ == 1 ? (total + 1 + x_ % 2) / 4 : (total + 8 - x_ % 2) / 16;
    return plane("upsampled",
                 select(picture_.dim(1).extent() > 4, blended, chroma(x_ / 2, y_ / down_)));
  }

  // 6. YCbCr becomes RGB, saturated.
  [[nodiscard]] Func to_rgb(const Func& luma, const Func& cb, const Func& cr) const {
    const auto mix = [&](const ChromaWeights& w) {
      const Expr chroma = w.cb * (cb(x_, y_) - 128) + w.cr * (cr(x_, y_) - 128);
      return luma(x_, y_) + descale(chroma, colour_bits);
    };
    return pixels(mux(c_, {mix(red_weights), mix(green_weights), mix(blue_weights)}));
  }

  // A grey picture is its own luma, and skips steps 1, 2, 5 and 6.
  [[nodiscard]] Func from_grey() const { return plane("luma", channel(0)); }
  [[nodiscard]] Func to_grey(const Func& luma) const { return pixels(luma(x_, y_)); }

 private:
  [[nodiscard]] Func plane(const std::string& name, const Expr& value) const {
    Func result(name);
    result(x_, y_) = value;
    return result;
  }

  [[nodiscard]] Func pixels(const Expr& value) const {
    Func result("distorted");
    result(c_, x_, y_) = saturating_cast<uint8_t>(value);
    return result;
  }

  Var c_{"c"}, x_{"x"}, y_{"y"};
  ImageParam picture_;
  Expr quality_;
  int across_, down_;            // The pixels that one sample of chroma covers.
  Expr last_column_, last_row_;  // Of chroma.
  Buffer<int> cosines_{8, 8};    // frequency, sample
  Buffer<int> tables_{8, 8, 2};  // horizontal frequency, vertical frequency, luma or chroma
};

}  // namespace

Expr scaled_step(const Expr& base, const Expr& quality) {
  const Expr scale =
      select(quality < 50, cast<int>(5000 / cast<uint32_t>(quality)), 200 - 2 * quality);
  return clamp(cast<int>(cast<uint32_t>(base * scale + 50) / 100), 1, 255);
}

Func distort(const ImageParam& picture, const Expr& quality, Sampling sampling) {
  const Steps steps(picture, quality, sampling);
  const auto compress = [&](const Func& samples, int table) {
    return steps.inverse_dct(steps.quantise(steps.dct(samples), table));
  };
  if (sampling == Sampling::grey) return steps.to_grey(compress(steps.from_grey(), 0));

  const auto [luma, cb, cr] = steps.to_ycbcr();
  return steps.to_rgb(compress(luma, 0), steps.upsample(compress(steps.downsample(cb), 1)),
                      steps.upsample(compress(steps.downsample(cr), 1)));
}

}  // namespace sylvite::jpeg::formula
