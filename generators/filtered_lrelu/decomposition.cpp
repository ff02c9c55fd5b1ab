#include "generators/filtered_lrelu/decomposition.h"

#include <algorithm>

#include "generators/filtered_lrelu/algorithm.h"
#include "generators/primitives/packed.h"
#include "generators/primitives/polyphase.h"
#include "generators/primitives/real.h"
#include "generators/primitives/zero_padding.h"

namespace sylvite::filtered_lrelu {
namespace {

using namespace Halide;

class Definition : public Stages {
 public:
  Definition(const Inputs& inputs, const Spec& spec, const Machine& machine)
      : in_(inputs), spec_(spec), machine_(machine), zero_(cast(real_type(spec.type), 0)) {
    pad();
    spec.up_terms == dense ? upsample_dense() : upsample();
    spec.signs == Signs::read ? apply_signs() : activate();
    if (spec.signs == Signs::write) record_signs();
    spec.down_terms == dense ? downsample_dense() : downsample();
    stored(x, y, plane) = to_stored(downsampled(x, y, plane), spec.type, machine);
    output(x, y, plane) = stored(x, y, plane);
  }

 private:
  void pad() {
    const Expr bias = spec_.signs == Signs::read
                          ? Expr()
                          : plane_bias(in_.bias, in_.has_bias, plane, spec_.type, machine_);
    const ImageParam& input = in_.input;
    const Expr column = x - in_.margin_x;
    const Expr row = y - in_.margin_y;
    Expr sample = padded_sample(input, {column, row, plane}, bias, spec_.type, machine_);
    if (machine_.has_scalar_branches()) {
      // These branches give the same value. The hoist_guards pass tests them once for a whole strip
      // of rows, so a strip inside the plane has no bounds checks.
      Expr inner = to_real(input(unsafe_promise_clamped(column, 0, input.width() - 1),
                                 unsafe_promise_clamped(row, 0, input.height() - 1), plane),
                           spec_.type, machine_);
      if (bias.defined()) inner += bias;
      sample = lazy_select(is_index(row, input.height()), inner, sample);
      sample = lazy_select(is_index(column, input.width()), sample, zero_);
    }
    padded(x, y, plane) = sample;
  }

  void upsample() {
    const std::vector<Filter::Term>& terms = in_.up_filter.terms;
    std::vector<Expr> columns;
    columns.reserve(terms.size());
    for (const Filter::Term& each : terms) {
      columns.push_back(interpolate(each.column, spec_.up, y,
                                    [&](const Expr& row) { return padded(x, row, plane); }));
    }
    tall(x, y, term, plane) = by_index(term, columns);
    Expr total;
    for (int t = 0; t < spec_.up_terms; ++t) {
      const auto source = [&](const Expr& column) { return tall(column, y + lag_y(), t, plane); };
      total = interpolate(terms[t].row, spec_.up, x, source, total);
    }
    upsampled(x, y, plane) = total;
  }

  void upsample_dense() {
    const int up = spec_.up;
    up_taps(x, y) = in_.dense_gain * zero_extended(in_.up_filter.dense_taps, x - in_.lag_x, y);
    up_row = RDom(0, spec_.taps, "up_row");
    const Expr row = y + lag_y();
    Taps taps;
    for (int i = 0; i < spec_.up_row_size(); ++i) {
      taps.emplace_back(up_taps(i, up * up_row + up - 1 - row % up));
    }
    upsampled(x, y, plane) = zero_;
    const auto source = [&](const Expr& column) {
      return padded(column, row / up + up_row, plane);
    };
    upsampled(x, y, plane) = interpolate(taps, up, x, source, upsampled(x, y, plane));
  }

  [[nodiscard]] Expr leaky(const Expr& value) const {
    if (!spec_.bends()) return formula::leaky_relu(value, in_.slope);
    // One multiply-add, which gives the leaky ReLU times 2 / (1 + slope). The gain makes up for it.
    return value + in_.bend * magnitude(value, machine_);
  }

  void activate() {
    activated(x, y, plane) = clamp_magnitude(leaky(upsampled(x, y, plane)), in_.clamp, machine_);
  }

  // Each flag is the sign bit of a float, so it costs one shift. `room` is negative where the
  // sample is clamped.
  void record_signs() {
    Expr word = Expr(0U);
    for (int i = 0; i < samples_per_word; ++i) {
      const Expr value = upsampled(samples_per_word * x + i, y, plane);
      const Expr room = in_.clamp - magnitude(leaky(value), machine_);
      word = shift_in_sign(word, cast<float>(value), machine_);
      word = shift_in_sign(word, cast<float>(room), machine_);
    }
    sign_words(x, y, term, plane) = word;
    signs(y, x, plane) = sign_words(x, y, 0, plane);
  }

  // Samples beyond the stored signs reach no output, so any word will do for them.
  void apply_signs() {
    const auto word_at = [&](const Expr& word) {
      return in_.signs(safe_index(y + in_.sign_y, in_.signs.width()),
                       safe_index(word + in_.sign_x / samples_per_word, in_.signs.height()), plane);
    };
    sign_words(x, y, plane) =
        shift_in(word_at(x), word_at(x + 1), 2 * (in_.sign_x % samples_per_word), machine_);

    const Expr word = sign_words(x / samples_per_word, y, plane);
    const Expr shift = cast<uint32_t>(2 * (x % samples_per_word));
    const Expr negative = (word & (Expr(1U << 31) >> shift)) != 0;
    const Expr clamped = (word & (Expr(1U << 30) >> shift)) != 0;
    const Expr value = upsampled(x, y, plane);
    activated(x, y, plane) = select(clamped, zero_, negative, value * in_.slope, value);
  }

  void downsample() {
    const std::vector<Filter::Term>& terms = in_.down_filter.terms;
    const int size = spec_.down_size();
    const bool folded = spec_.folds_down_filter();
    const auto sample = [&](int i) -> Expr { return activated(spec_.down * x + i, y, plane); };
    std::vector<Expr> rows;
    rows.reserve(terms.size());
    for (const Filter::Term& each : terms) {
      rows.push_back(sum_of(spec_.down_taps(), [&](int i) {
        return each.row[i] * (folded ? sample(i) + sample(size - 1 - i) : sample(i));
      }));
    }
    narrow(x, y, term, plane) = by_index(term, rows);

    Expr total = zero_;
    for (int t = 0; t < spec_.down_terms; ++t) {
      for (int i = 0; i < size; ++i) {
        const Expr tap = terms[t].column[folded ? std::min(i, size - 1 - i) : i];
        total += tap * narrow(x, spec_.down * y + i, t, plane);
      }
    }
    downsampled(x, y, plane) = total;
  }

  // Here `narrow` only de-interleaves each row into its `down` phases, so that neighbouring outputs
  // read neighbouring addresses.
  void downsample_dense() {
    const int down = spec_.down;
    down_taps(x, y) = zero_extended(in_.down_filter.dense_taps, x, y);
    down_column = RDom(0, spec_.down_size(), "down_column");
    narrow(x, y, term, plane) = activated(down * x + term, y, plane);
    downsampled(x, y, plane) = zero_;
    const auto product = [&](int i) {
      return down_taps(down_column, i) *
             narrow(x + down_column / down, down * y + i, down_column % down, plane);
    };
    downsampled(x, y, plane) = sum_of(spec_.down_size(), product, downsampled(x, y, plane));
  }

  [[nodiscard]] Expr lag_y() const { return clamp(in_.lag_y, 0, spec_.up - 1); }

  const Inputs& in_;
  const Spec& spec_;
  const Machine& machine_;
  Expr zero_;
};

}  // namespace

Stages define(const Inputs& inputs, const Spec& spec, const Machine& machine) {
  return static_cast<Stages>(Definition(inputs, spec, machine));
}

}  // namespace sylvite::filtered_lrelu
