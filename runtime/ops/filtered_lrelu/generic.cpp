// Any factors, filters and type: upsample, activate and downsample through scratch.
#include "runtime/ops/filtered_lrelu/fused.h"
#include "runtime/ops/upfirdn2d/resample.h"

namespace sylvite::detail {
namespace {

// The fused kernel for no filters is the activation alone, and shares the layout of the signs.
Step activation_step(Call& call, const LreluProblem& whole, const Tensor* signs, const Form& form) {
  LreluProblem alone = whole;
  alone.fu = alone.fd = OrientedFilter(nullptr, false, "");
  alone.up = alone.down = 1;
  alone.pad_x = alone.pad_y = 0;
  alone.gain = 1;
  alone.type = form.type;
  const auto kernel =
      FusedKernel::choose(call, alone, form.width, std::min(form.width, form.height));
  if (!kernel) call.fail_unavailable("this build lacks filtered_lrelu's generic path");

  return {form, Axis{}, [&call, alone, signs, kernel = *kernel](const Slice& band) {
            LreluProblem problem = alone;
            problem.sign_y += band.output_row;
            Tensor words = signs ? band.planes.of(*signs) : Tensor{};
            if (problem.signs == filtered_lrelu::Signs::write) {
              words = slice(words, 2, band.output_row, band.output.shape[1]);
            }
            kernel.launch(call, problem, {band.planes, band.input, band.output, words, nullptr});
          }};
}

}  // namespace

void run_generic(Call& call, const LreluProblem& p, const LreluTensors& tensors) {
  const Form input{p.type, tensors.input->shape[2], tensors.input->shape[3]};
  const Form output{p.type, tensors.output->shape[2], tensors.output->shape[3]};
  const Form upsampled{arithmetic_of(p.type), p.sample_rows(output.height),
                       p.sample_columns(output.width)};
  call.note("taking the generic path");
  std::vector<Step> steps;
  add_resampling(call, steps, {p.fu, p.up_x(), p.up_y(), p.gain, tensors.bias}, input, upsampled);
  steps.push_back(activation_step(call, p, tensors.signs, upsampled));
  add_resampling(call, steps, {p.fd, p.down_x(), p.down_y()}, upsampled, output);
  run_chain(call, steps, *tensors.input, *tensors.output, tensors.signs);
}

}  // namespace sylvite::detail
