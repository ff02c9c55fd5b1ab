#include "runtime/ops/upfirdn2d/resample.h"

#include "generated/upfirdn2d_arguments.h"
#include "runtime/core/real.h"
#include "runtime/core/variants.h"
#include "schedules/upfirdn2d/knobs.h"

namespace sylvite::detail {

const Catalog& upfirdn2d_catalog();

namespace {

using upfirdn2d::Spec;
using Kernels = Variants<Spec, upfirdn2d::Knobs>;

const Kernels& kernels() {
  return made_once([] { return Kernels(upfirdn2d_catalog()); });
}

Fit judge_fixed(const Spec& spec, const Resampling& r) {
  for (const Axis& axis : {r.along_x, r.along_y}) {
    if (axis.up != spec.up || axis.down != spec.down) return Fit::unrelated();
    if (axis.taps > spec.taps) return Fit::no("the filter is too large");
  }
  return r.bias ? Fit::no("it adds no bias") : Fit::yes();
}

void set_padding(Upfirdn2dArguments& arguments, const Axis& x, const Axis& y) {
  arguments.margin_x(x.margin()).lag_x(x.lag()).margin_y(y.margin()).lag_y(y.lag());
}

void launch_fixed(Call& call, const Kernels::Choice& choice, const Resampling& r,
                  const Slice& whole, Range rows) {
  Upfirdn2dArguments arguments;
  arguments.input(whole.input).output(slice(whole.output, 1, rows.first, rows.count));
  set_padding(arguments, r.along_x, whole.along_y.from(0, rows.first));
  const int side = choice.spec.taps;
  for (int i = 0; i < side * side; ++i) {
    arguments.tap(i, static_cast<float>(r.gain * r.filter.tap(i % side, i / side)));
  }
  call.launch(choice, arguments);
}

Step fixed_step(Call& call, const Kernels::Choice& choice, const Resampling& r,
                const Form& output) {
  return {output, r.along_y, [&call, choice, r](const Slice& slice) {
            // A GPU's strips are quick only over whole periods, so an odd row gets its own launch.
            const int64_t height = slice.output.shape[1];
            const bool strips = call.device().backend != SYLVITE_CPU && height > choice.knobs.rows;
            const int64_t odd = strips ? height % choice.spec.up : 0;
            launch_fixed(call, choice, r, slice, {0, height - odd});
            if (odd > 0) launch_fixed(call, choice, r, slice, {height - odd, odd});
          }};
}

// The axes say how many of `taps` lie along each: a separable filter is a row, or a column.
Step generic_step(Call& call, const Kernels::Choice& choice, const Resampling& r,
                  const Tensor& taps, const Form& output) {
  return {output, r.along_y, [&call, choice, r, &taps](const Slice& slice) {
            const Axis& x = r.along_x;
            const Axis& y = slice.along_y;
            Upfirdn2dArguments arguments;
            arguments.input(slice.input).output(slice.output).gain(r.gain);
            set_padding(arguments, x, y);
            arguments.up_x(x.up).down_x(x.down).up_y(y.up).down_y(y.down);
            arguments.filter(restrided(taps, taps.dtype, {{y.taps, x.taps}, {x.taps, 1}}))
                .has_filter(r.filter.absent() ? 0 : 1);
            arguments.bias(slice.planes.bias_or(r.bias, slice.input)).has_bias(r.bias ? 1 : 0);
            call.launch(choice, arguments);
          }};
}

}  // namespace

void add_resampling(Call& call, std::vector<Step>& steps, const Resampling& r, const Form& input,
                    const Form& output) {
  const auto size = static_cast<double>(output.width);
  const auto is_generic = [](const Spec& spec, Element from, Element to) {
    return spec.generic() && spec.from == from && spec.to == to ? Fit::yes() : Fit::unrelated();
  };
  const bool two_steps = r.filter->rank == 1 && !r.filter.absent();
  const Form between{arithmetic_of(input.type), input.height, output.width};

  const auto first = kernels().choose(call, size, [&](const Spec& spec) {
    if (spec.generic()) return is_generic(spec, input.type, (two_steps ? between : output).type);
    return spec.from == input.type && spec.to == output.type ? judge_fixed(spec, r)
                                                             : Fit::unrelated();
  });
  if (!first.spec.generic()) return steps.push_back(fixed_step(call, first, r, output));

  // An absent filter has no taps on the device, so the kernel is given a float to ignore.
  const Tensor& taps =
      r.filter.absent() ? call.scratch(SYLVITE_FLOAT32, {1}) : r.filter.declare(call);
  if (!two_steps) return steps.push_back(generic_step(call, first, r, taps, output));

  const auto second = kernels().choose(
      call, size, [&](const Spec& spec) { return is_generic(spec, between.type, output.type); });
  steps.push_back(generic_step(call, first, {r.filter, r.along_x, {}, 1, r.bias}, taps, between));
  steps.push_back(generic_step(call, second, {r.filter, {}, r.along_y, r.gain}, taps, output));
}

}  // namespace sylvite::detail
