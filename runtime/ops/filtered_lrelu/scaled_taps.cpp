#include "runtime/ops/filtered_lrelu/scaled_taps.h"

#include <algorithm>
#include <cmath>

#include "generators/filtered_lrelu/tensor_core_strip.h"
#include "runtime/core/half_float.h"

namespace sylvite::detail {
namespace {

using filtered_lrelu::low_part_scale;
using filtered_lrelu::Signs;
using filtered_lrelu::Spec;

// A column or a row of one term.
struct Line {
  std::array<double, 24> taps{};
  int size = 0;

  // The most that an output can be for inputs of ±1, if `up - 1` zeros lie between those.
  [[nodiscard]] double greatest_gain(int up) const {
    double most = 0;
    for (int phase = 0; phase < up; ++phase) {
      double sum = 0;
      for (int i = phase; i < size; i += up) sum += std::abs(taps.at(i));
      most = std::max(most, sum);
    }
    return most;
  }
  [[nodiscard]] double sum() const {
    double total = 0;
    for (const double tap : taps) total += tap;
    return total;
  }
  [[nodiscard]] double energy() const {
    double total = 0;
    for (const double tap : taps) total += tap * tap;
    return total;
  }
};

struct SeparableTerm {
  Line column, row;
};

std::vector<SeparableTerm> terms_of(const OrientedFilter& filter, int count) {
  std::vector<SeparableTerm> terms(count);
  for (int t = 0; t < count; ++t) {
    auto& [column, row] = terms[t];
    column.size = filter->height;
    row.size = filter->width;
    for (int i = 0; i < column.size; ++i) column.taps.at(i) = filter.column_tap(t, i);
    for (int i = 0; i < row.size; ++i) row.taps.at(i) = filter.row_tap(t, i);
  }
  return terms;
}

// Rounding errors are white noise. A filter that passes more of that than of a flat image can leave
// a result which is small beside them.
bool is_low_pass(const std::vector<SeparableTerm>& terms) {
  const auto passes = [](const Line& line) {
    return line.energy() > 0 && line.sum() * line.sum() >= line.energy() / 2;
  };
  return passes(terms[0].column) && passes(terms[0].row);
}

// 1 over the greatest gain, or 1 for a term that is all zeros.
double safe_scale(const Line& line, int up) {
  const double gain = line.greatest_gain(up);
  return gain > 0 ? 1 / gain : 1;
}

class Scaler {
 public:
  Scaler(const LreluProblem& problem, const Spec& spec)
      : p_(problem),
        spec_(spec),
        half_(spec.type),
        up_(terms_of(problem.fu, spec.up_terms)),
        down_(terms_of(problem.fd, spec.down_terms)),
        headroom_(problem.has_bias ? 0.5 : 1) {}

  ScaledTaps scale() {
    if (!is_low_pass(up_)) return refused("fu is not a low-pass filter");
    if (!is_low_pass(down_)) return refused("fd is not a low-pass filter");
    if (!set_ratio()) return refused("the slope is not accurate in the kernel's form");
    if (!has_modest_gain()) return refused("the gain would magnify float16's smallest numbers");
    choose_upsampling_scale();
    const double limit = activated_scale() * p_.clamp;
    if (spec_.signs != Signs::read && limit < 16 * half_.least_normal()) {
      return refused("the clamp is too near the type's smallest numbers");
    }
    spec_.splits_sums() ? split_upsampling() : round_upsampling();
    round_downsampling();
    // The data's own roundings take about as much of the bound again.
    const double allowed = 1.2 * half_.rounding();
    if (!(error_ <= allowed * allowed)) return refused("the taps do not round well enough");
    return result_;
  }

 private:
  static ScaledTaps refused(const char* reason) {
    ScaledTaps none;
    none.objection = reason;
    return none;
  }

  // The kernel's slopes are ratio + 1 and ratio - 1, and twice those where it reads signs.
  bool set_ratio() {
    // A larger ratio would take too much of float16's range.
    if (p_.slope > 0.6) return false;
    // Signs are taken after the activation, where a slope of 0 leaves none.
    if (p_.slope == 0 && spec_.signs == Signs::write) return false;
    const double exact = (1 + p_.slope) / (1 - p_.slope);
    result_.ratio = static_cast<float>(exact);
    result_.ratio_pair = half_.pair(exact);
    const double ratio = spec_.activates_in_float32() ? result_.ratio : half_.rounded(exact);
    const bool reads = spec_.signs == Signs::read;
    boost_ = reads ? half_.rounded(2 * ratio + 2) : ratio + 1;
    const double slope = (reads ? half_.rounded(2 * ratio - 2) : ratio - 1) / boost_;
    return std::abs(slope - p_.slope) <= p_.slope * half_.rounding() / 2;
  }

  // The values between the passes follow the input's size. If the output is far larger, they may be
  // subnormal where it is not.
  [[nodiscard]] bool has_modest_gain() const {
    const auto flat_gain = [](const SeparableTerm& term) {
      return term.column.sum() * term.row.sum();
    };
    const double gain = p_.gain / (p_.up * p_.up) * flat_gain(up_[0]) * flat_gain(down_[0]);
    return spec_.type != Element::f16 || std::abs(gain) <= 16;
  }

  // An activated sample in the kernel, over the true one.
  [[nodiscard]] double activated_scale() const { return boost_ * upsampled_scale_ / p_.gain; }

  // No input can overflow the upsampling. The activation may overflow if the clamp then limits it.
  // Derivatives are given no room for it either: tiny gradients need the range more, and a loss
  // scaler expects an infinity from huge ones.
  void choose_upsampling_scale() {
    double gain = 0;
    for (const auto& [column, row] : up_)
      gain += column.greatest_gain(p_.up) * row.greatest_gain(p_.up);
    upsampled_scale_ = headroom_ / gain;
    const bool is_clamped = activated_scale() * p_.clamp < half_.greatest() / 2;
    if (spec_.signs != Signs::read && !is_clamped) upsampled_scale_ /= boost_;
  }

  // The square of the relative error that rounding the scaled taps makes, for noise plus that for a
  // flat image.
  [[nodiscard]] double rounding_error(const Line& line, double scale) const {
    double energy = 0, sum = 0;
    for (int i = 0; i < line.size; ++i) {
      const double tap = scale * line.taps[i];
      const double error = half_.rounded(tap) - tap;
      energy += error * error;
      sum += error;
    }
    const double flat = sum / (scale * line.sum());
    return energy / (scale * scale * line.energy()) + flat * flat;
  }

  // Of a few scales just under `most`, the one with the least error, which joins the total.
  template <class Error>
  double best_scale(double most, const Error& error_at) {
    double best = most, least = INFINITY;
    for (int i = 0; i < 8; ++i) {
      const double scale = most * (1 - i / 181.0);
      const double error = error_at(scale);
      if (error < least) std::tie(best, least) = std::pair(scale, error);
    }
    error_ += least;
    return best;
  }

  template <class Tap>
  [[nodiscard]] ScaledTaps::Pairs packed(const Line& line, const Tap& tap) const {
    ScaledTaps::Pairs pairs{};
    for (int i = 0; i < line.size; ++i)
      pairs.at(i / 2) |= half_.bits(tap(line.taps[i])) << (16 * (i % 2));
    return pairs;
  }
  [[nodiscard]] ScaledTaps::Pairs scaled(const Line& line, double scale) const {
    return packed(line, [&](double tap) { return scale * tap; });
  }
  [[nodiscard]] ScaledTaps::Pairs low_part(const Line& line, double scale) const {
    return packed(line, [&](double tap) { return scale * tap - half_.rounded(scale * tap); });
  }

  // The later terms are small, so only the first one's scales are searched for.
  void round_upsampling() {
    result_.input_scale = half_.pair(headroom_);
    const SeparableTerm& first = up_[0];
    const double first_row = best_scale(safe_scale(first.row, p_.up), [&](double scale) {
      return rounding_error(first.row, scale);
    });
    const auto column_scale = [&](double total, double row) { return total / headroom_ / row; };
    upsampled_scale_ = best_scale(upsampled_scale_, [&](double scale) {
      const double limit = boost_ * scale / p_.gain * p_.clamp;
      const bool is_applied = spec_.signs != Signs::read && limit < half_.greatest();
      const double limit_error = is_applied ? half_.rounded(limit) / limit - 1 : 0;
      return rounding_error(first.column, column_scale(scale, first_row)) +
             limit_error * limit_error;
    });
    result_.limit = half_.pair(activated_scale() * p_.clamp);
    for (const SeparableTerm& term : up_) {
      const double row = &term == &first ? first_row : safe_scale(term.row, p_.up);
      result_.up_rows.push_back(scaled(term.row, row));
      result_.up_columns.push_back(scaled(term.column, column_scale(upsampled_scale_, row)));
    }
  }

  void split_upsampling() {
    // The kernel rounds a sample before it compares that with the limit. The comparison is still
    // exact if the true limit is where rounding changes: just above the number below a power of
    // two.
    const double limit = activated_scale() * p_.clamp;
    result_.limit = half_.pair(INFINITY);
    if (limit < half_.greatest()) {
      const double power = std::exp2(std::floor(std::log2(limit)));
      upsampled_scale_ *= power * (1 - half_.rounding() / 2) / limit;
      result_.limit = half_.pair(power * (1 - half_.rounding()));
    }
    const auto& [column, row] = up_[0];
    const double row_scale = headroom_ * safe_scale(row, p_.up);
    const double column_scale = upsampled_scale_ / row_scale;
    result_.up_rows = {scaled(row, low_part_scale * row_scale),
                       low_part(row, low_part_scale * row_scale)};
    result_.up_columns = {scaled(column, column_scale), low_part(column, column_scale),
                          scaled(column, column_scale / low_part_scale)};
  }

  void round_downsampling() {
    const auto row_scale = [&](double column) { return 1 / (column * activated_scale()); };
    const SeparableTerm& first = down_[0];
    const double first_column = best_scale(safe_scale(first.column, 1), [&](double scale) {
      return rounding_error(first.column, scale) + rounding_error(first.row, row_scale(scale));
    });
    for (const SeparableTerm& term : down_) {
      const double column = &term == &first ? first_column : safe_scale(term.column, 1);
      result_.down_columns.push_back(scaled(term.column, column));
      result_.down_rows.push_back(scaled(term.row, row_scale(column)));
    }
  }

  const LreluProblem& p_;
  const Spec& spec_;
  HalfFloat half_;
  std::vector<SeparableTerm> up_, down_;
  double headroom_;   // A half if a bias is added, which may double the input.
  double boost_ = 1;  // What the activation makes of a positive 1.
  double upsampled_scale_ =
      1;  // An upsampled sample in the kernel, over the true one without gain.
  double error_ = 0;
  ScaledTaps result_;
};

}  // namespace

ScaledTaps scale_taps(const LreluProblem& problem, const Spec& spec) {
  return Scaler(problem, spec).scale();
}

}  // namespace sylvite::detail
