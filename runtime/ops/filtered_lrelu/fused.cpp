#include "runtime/ops/filtered_lrelu/fused.h"

#include "generated/filtered_lrelu_arguments.h"
#include "runtime/core/real.h"
#include "runtime/ops/filtered_lrelu/tensor_cores.h"
#include "runtime/ops/upfirdn2d/chain.h"
#include "runtime/ops/upfirdn2d/transposition.h"

namespace sylvite::detail {

namespace {

using filtered_lrelu::dense;
using filtered_lrelu::Signs;
using filtered_lrelu::Spec;

// No tile is lower than 8 rows.
constexpr int64_t max_fused_height = 8 * max_grid_extent;

bool has_form(const OrientedFilter& filter, int terms, double tolerance) {
  return terms == dense ? filter->rank == 2 : filter.has_terms(terms, tolerance);
}

// In x + bend * |x| the two terms nearly cancel on the side with the lesser slope, which magnifies
// the rounding of float32 by the ratio of the slopes.
bool bend_is_accurate(const LreluProblem& p) {
  const double ratio = std::max(p.slope, 1 / p.slope);
  return p.slope == 0 || ratio * rounding_of(Element::f32) <= rounding_of(p.type) / 4;
}

// Why the context's precision rules a tensor-core variant out, or null. Forcing one overrules it.
const char* precision_objection(const Spec& spec, sylvite_precision precision) {
  if (precision == SYLVITE_PRECISION_HIGHEST) return "the precision is highest";
  const bool needs_fast = spec.signs == Signs::write && !spec.splits_sums();
  return needs_fast && precision != SYLVITE_PRECISION_FAST ? "the precision is not fast" : nullptr;
}

Fit judge_scalar(const Spec& spec, const LreluProblem& p) {
  if (spec.bends() && !bend_is_accurate(p)) return Fit::no("the slope is too far from 1");

  // An error in fu would flip signs, and each flip is a large error in a gradient.
  const Element up_precision = p.signs == Signs::write ? arithmetic_of(p.type) : p.type;
  if (!has_form(p.fu, spec.up_terms, rounding_of(up_precision))) {
    return Fit::no(spec.up_terms == dense ? "fu is not 2-D" : "fu needs more separable terms");
  }
  if (!has_form(p.fd, spec.down_terms, rounding_of(p.type))) {
    return Fit::no(spec.down_terms == dense ? "fd is not 2-D" : "fd needs more separable terms");
  }
  const bool fills = p.fd->width == spec.down_size() && p.fd->height == spec.down_size();
  if (spec.folds_down_filter() && !(fills && p.fd->symmetric)) {
    return Fit::no("fd is not symmetric about the centre of the kernel's taps");
  }
  return Fit::yes();
}

Fit judge(const Call& call, const Spec& spec, bool is_forced, const LreluProblem& p,
          int64_t shortest_side, ScaledTaps& scaled_taps) {
  if (spec.type != p.type || spec.signs != p.signs || spec.up != p.up || spec.down != p.down) {
    return Fit::unrelated();
  }
  if (spec.on_tensor_cores() && !is_forced) {
    // A CPU has only the portable form, which is there to be tested.
    if (!has_tensor_cores(call.device())) return Fit::unrelated();
    if (const char* reason = precision_objection(spec, call.context().precision)) {
      return Fit::no(reason);
    }
    // The bound is on a norm. In a few results that happen to cancel, the rounding of the values
    // between the passes could exceed it.
    if (shortest_side < 16) return Fit::no("the planes are under 16 a side");
  }
  if (std::max(p.fu->width, p.fu->height) > spec.up_size()) return Fit::no("fu is too large");
  if (std::max(p.fd->width, p.fd->height) > spec.down_size()) return Fit::no("fd is too large");
  return spec.on_tensor_cores() ? judge_tensor_cores(spec, p, scaled_taps) : judge_scalar(spec, p);
}

// A workload gives the sizes of the forward pass, so a pass that reads signs has them exchanged.
void note_workload(Call& call, const Spec& spec, const LreluTensors& tensors) {
  const bool backward = spec.signs == Signs::read;
  const Tensor& x = backward ? *tensors.output : *tensors.input;
  const Tensor& y = backward ? *tensors.input : *tensors.output;
  call.note_workload(
      "filtered_lrelu", "layer:", spec.pointwise() ? 14 : 0, ",type:", word_for(spec.type),
      ",pass:", std::array{"forward", "signs", "backward"}.at(static_cast<int>(spec.signs)),
      ",method:", std::array{"scalar", "tensor_cores", "fast_signs"}.at(call.context().precision),
      ",up:", spec.up, ",down:", spec.down, ",taps:", spec.taps, ",up_terms:", spec.up_terms,
      ",down_terms:", spec.down_terms, ",planes:", x.shape[0] * x.shape[1], ",height:", x.shape[2],
      ",width:", x.shape[3], ",out_height:", y.shape[2], ",out_width:", y.shape[3]);
}

// The kernel on a band of rows. Neighbouring bands both write the signs of the samples they share.
Step fused_step(Call& call, const FusedKernel& kernel, const LreluProblem& whole,
                const LreluTensors& tensors) {
  const Form result{whole.type, tensors.output->shape[2], tensors.output->shape[3]};
  const Axis along_y{whole.up, whole.down, whole.fu->height + whole.fd->height - 1, whole.pad_y};
  return {result, along_y, [&call, &kernel, &whole, &tensors](const Slice& band) {
            const int64_t first_sample = band.output_row * whole.down;
            LreluProblem problem = whole;
            problem.pad_y = band.along_y.pad;
            problem.sign_y += first_sample;
            Tensor signs = tensors.signs ? band.planes.of(*tensors.signs) : Tensor{};
            if (problem.signs == Signs::write) {
              signs = slice(signs, 2, first_sample, problem.sample_rows(band.output.shape[1]));
            }
            kernel.launch(call, problem,
                          {band.planes, band.input, band.output, signs, tensors.bias});
          }};
}

}  // namespace

std::optional<FusedKernel> FusedKernel::choose(Call& call, const LreluProblem& problem,
                                               int64_t width, int64_t shortest_side) {
  FusedKernel kernel;
  const auto choice = filtered_lrelu_variants().try_choose(
      call, static_cast<double>(width), [&](const Spec& spec, bool is_forced) {
        return judge(call, spec, is_forced, problem, shortest_side, kernel.scaled_taps_);
      });
  if (!choice) return std::nullopt;
  kernel.choice_ = *choice;
  if (choice->spec.up_terms == dense) kernel.dense_taps_ = &problem.fu.declare(call);
  if (choice->spec.down_terms == dense) kernel.dense_taps_ = &problem.fd.declare(call);
  return kernel;
}

void FusedKernel::launch(Call& call, const LreluProblem& p, const Views& views) const {
  const Spec& spec = choice_.spec;
  if (spec.on_tensor_cores()) return launch_on_tensor_cores(call, choice_, p, scaled_taps_, views);
  // A bend gives the leaky ReLU times 2 / (1 + slope), which the gain makes up for.
  const double gain = spec.bends() ? p.gain * (1 + p.slope) / 2 : p.gain;
  const int lag_x = p.up_x().lag();

  FilteredLreluArguments arguments;
  arguments.input(views.input).output(views.output).dense_gain(gain).slope(p.slope);
  arguments.margin_x(p.up_x().margin()).lag_x(lag_x);
  arguments.margin_y(p.up_y().margin()).lag_y(p.up_y().lag());
  for (int t = 0; t < spec.up_terms; ++t) {
    for (int y = 0; y < spec.up_size(); ++y)
      arguments.up_column(t, y, gain * p.fu.column_tap(t, y));
    for (int x = 0; x < spec.up_row_size(); ++x) arguments.up_row(t, x, p.fu.row_tap(t, x - lag_x));
  }
  for (int t = 0; t < spec.down_terms; ++t) {
    for (int i = 0; i < spec.down_taps(); ++i) {
      arguments.down_column(t, i, p.fd.column_tap(t, i)).down_row(t, i, p.fd.row_tap(t, i));
    }
  }
  if (spec.up_terms == dense) arguments.up_filter(*dense_taps_);
  if (spec.down_terms == dense) arguments.down_filter(*dense_taps_);

  if (p.signs != Signs::none) arguments.signs(views.signs);
  if (p.signs == Signs::read) {
    arguments.sign_x(static_cast<int32_t>(p.sign_x)).sign_y(static_cast<int32_t>(p.sign_y));
  } else {
    arguments.bias(views.planes.bias_or(views.bias, views.input)).has_bias(views.bias ? 1 : 0);
    arguments.limit(p.clamp).bend((1 - p.slope) / (1 + p.slope));
  }
  call.launch(choice_, arguments);
}

bool run_fused(Call& call, const LreluProblem& problem, const LreluTensors& tensors) {
  const Tensor& input = *tensors.input;
  const Tensor& output = *tensors.output;
  if (output.shape[2] > max_fused_height || plane_bytes(input, input.shape[2]) > max_plane_bytes ||
      plane_bytes(output, output.shape[2]) > max_plane_bytes) {
    call.note("no fused variant takes planes this large");
    return false;
  }
  const int64_t shortest_side =
      std::min({input.shape[2], input.shape[3], output.shape[2], output.shape[3]});
  const auto kernel = FusedKernel::choose(call, problem, output.shape[3], shortest_side);
  if (!kernel) {
    call.note("no fused variant of this build has up ", problem.up, ", down ", problem.down,
              " and room for filters of ", problem.fu->height, "x", problem.fu->width, " and ",
              problem.fd->height, "x", problem.fd->width, " taps, in this type and pass");
    return false;
  }
  note_workload(call, kernel->spec(), tensors);
  if (Transposition::is_wanted(call, input) || Transposition::is_wanted(call, output)) {
    run_chain(call, {fused_step(call, *kernel, problem, tensors)}, input, output, tensors.signs);
    return true;
  }
  if (!call.start()) return true;

  for_each_run_of_planes(
      {&input, &output, tensors.signs}, max_grid_extent, [&](const Planes& planes) {
        const Tensor signs = tensors.signs ? planes.of(*tensors.signs) : Tensor{};
        kernel->launch(call, problem,
                       {planes, planes.of(input), planes.of(output), signs, tensors.bias});
      });
  return true;
}

}  // namespace sylvite::detail
