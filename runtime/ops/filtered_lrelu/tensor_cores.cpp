#include "runtime/ops/filtered_lrelu/tensor_cores.h"

#include <algorithm>

#include "generated/filtered_lrelu_arguments.h"
#include "generators/filtered_lrelu/tensor_core_strip.h"
#include "runtime/core/real.h"

namespace sylvite::detail {
namespace {

using filtered_lrelu::Signs;
using filtered_lrelu::Spec;

// Whether every row of [plane, row, column] is whole, aligned words.
bool is_paired(const Tensor& image) {
  const auto is_even = [&](int axis) {
    return image.shape[axis] == 1 || image.strides[axis] % 2 == 0;
  };
  return image.strides[2] == 1 && image.shape[2] % 2 == 0 && is_even(0) && is_even(1) &&
         misalignment(image, 4) == 0;
}

// The kernel touches no word of an image that is not paired, but it still takes a buffer of them.
Tensor as_words(const Tensor& image) {
  const auto halved = [&](int axis) {
    return Dimension{image.shape[axis], image.strides[axis] / 2};
  };
  if (is_paired(image)) {
    return restrided(image, SYLVITE_UINT32, {halved(0), halved(1), {image.shape[2] / 2, 1}});
  }
  Tensor unused = restrided(image, SYLVITE_UINT32, {{image.shape[0], 0}, {1, 0}, {1, 1}});
  unused.byte_offset -= misalignment(image, 4);
  return unused;
}

// The first input under the first sample, rounded down to a multiple of `unit`.
int64_t first_input(const Axis& axis, int unit) {
  return floor_divide(-floor_divide(axis.pad, axis.up), unit) * unit;
}

// Runs are shortened where there would be too few of them to keep a large GPU busy to the end.
int64_t runs_in_a_strip(int64_t steps, int64_t strips, int64_t most_steps) {
  constexpr int64_t warps_wanted = 8192;
  return divide_up(steps, std::clamp<int64_t>(steps * strips / warps_wanted, 2, most_steps));
}

}  // namespace

Fit judge_tensor_cores(const Spec& spec, const LreluProblem& p, ScaledTaps& taps) {
  const Element up_precision = spec.splits_sums() ? Element::f32 : p.type;
  if (!p.fu.has_terms(spec.up_terms, rounding_of(up_precision))) {
    return Fit::no("fu needs more separable terms");
  }
  if (!p.fd.has_terms(spec.down_terms, rounding_of(p.type))) {
    return Fit::no("fd needs more separable terms");
  }
  ScaledTaps scaled = scale_taps(p, spec);
  if (scaled.objection) return Fit::no(scaled.objection);
  taps = std::move(scaled);
  return Fit::yes();
}

void launch_on_tensor_cores(Call& call, const FusedKernel::Choice& choice, const LreluProblem& p,
                            const ScaledTaps& taps, const FusedKernel::Views& views) {
  const Spec& spec = choice.spec;
  const auto narrowed = [](int64_t value) { return static_cast<int32_t>(value); };
  FilteredLreluTensorCoresArguments arguments;
  arguments.input_elements(views.input).input_words(as_words(views.input));
  arguments.output_elements(views.output).output_words(as_words(views.output));
  arguments.paired(is_paired(views.input) ? 1 : 0).paired_output(is_paired(views.output) ? 1 : 0);

  const int64_t first_column = first_input(p.up_x(), 2), first_row = first_input(p.up_y(), 1);
  arguments.first_word(narrowed(first_column / 2)).delay_x(narrowed(p.up * first_column + p.pad_x));
  arguments.first_row(narrowed(first_row)).delay_y(narrowed(p.up * first_row + p.pad_y));

  using Arguments = FilteredLreluTensorCoresArguments;
  const auto set_taps = [&](auto setter, const std::vector<ScaledTaps::Pairs>& terms, int size) {
    for (std::size_t t = 0; t < terms.size(); ++t) {
      for (int i = 0; i < size / 2; ++i) (arguments.*setter)(t, i, terms[t].at(i));
    }
  };
  set_taps(&Arguments::up_row, taps.up_rows, spec.up_size());
  set_taps(&Arguments::up_column, taps.up_columns, spec.up_size());
  set_taps(&Arguments::down_row, taps.down_rows, spec.down_size());
  set_taps(&Arguments::down_column, taps.down_columns, spec.down_size());
  arguments.ratio(taps.ratio).ratio_pair(taps.ratio_pair);

  // Signs reach a few samples past the last output, and only a strip's own columns are stored.
  int64_t columns = views.output.shape[2];
  const int64_t rows = views.output.shape[1] + filtered_lrelu::rows_above_output;
  if (p.signs == Signs::write) columns = divide_up(p.sample_columns(columns), p.down);
  const int64_t strips =
      divide_up(columns, filtered_lrelu::Strip(spec, choice.knobs.blocks).width());
  const int64_t steps = divide_up(rows, filtered_lrelu::step_rows);
  const int64_t runs = runs_in_a_strip(steps, strips * views.planes.count, choice.knobs.run_steps);
  arguments.strips(narrowed(strips)).runs(narrowed(runs)).steps(narrowed(divide_up(steps, runs)));

  if (p.signs != Signs::none) arguments.signs(views.signs);
  if (p.signs == Signs::read) {
    arguments.sign_x(narrowed(p.sign_x)).sign_y(narrowed(p.sign_y));
  } else {
    arguments.bias(views.planes.bias_or(views.bias, views.input)).has_bias(views.bias ? 1 : 0);
    arguments.limit(taps.limit).input_scale(taps.input_scale);
  }
  call.launch(choice, arguments);
}

}  // namespace sylvite::detail
