// Every layer of StyleGAN3-T and -R at 1024×1024, in each pass.
#include "apps/bench/harness.h"
#include "apps/bench/real_buffers.h"
#include "runtime/check/filtered_lrelu/stylegan3.h"

namespace sylvite::bench {
namespace {

// Both filters as separable passes, a radial one as two such terms, and two operations for each
// activation. The backward pass is the transpose, and costs the same.
double multiply_adds(const reference::FilteredLrelu& op) {
  const auto in = static_cast<double>(op.x_shape[3]);
  const auto upsampled = static_cast<double>(op.upsampling().out_width());
  const auto out = static_cast<double>(op.y_shape()[3]);
  const auto taps = [](const reference::Taps& filter) {
    const std::int64_t terms = filter.shape.size() == 2 ? 2 : 1;
    return static_cast<double>(terms * filter.width());
  };
  const double plane = (taps(op.fu) / op.up * upsampled * (in + upsampled)) +
                       (2 * upsampled * upsampled) + (taps(op.fd) * out * (upsampled + out));
  return plane * static_cast<double>(op.x_shape[0] * op.x_shape[1]);
}

void time_layer(benchmark::State& state, const Context& context, const reference::Layer& layer,
                const std::string& pass, bool channels_last) {
  if (pass == "fast") context.set_precision(SYLVITE_PRECISION_FAST);
  const FilteredLreluOptions options = layer.op.prepared(context);
  const Shape& x_shape = layer.op.x_shape;
  const auto shapes = options.output_shapes(view(nullptr, layer.dtype, x_shape));
  const Array bias = random_array(context, layer.dtype, {x_shape[1]});
  const int sets = sets_to_defeat_cache(
      context.device(), bytes_in(layer.dtype, x_shape) + bytes_in(layer.dtype, shapes.y));

  std::vector<Array> memory;
  std::vector<std::function<sylvite_status(sylvite_context*, sylvite_call*)>> calls;
  for (int i = 0; i < sets; ++i) {
    Tensor x = memory.emplace_back(random_array(context, layer.dtype, x_shape));
    Tensor y = memory.emplace_back(context.allocate(layer.dtype, shapes.y));
    if (channels_last) {
      x = reference::channels_last(x);
      y = reference::channels_last(y);
    }
    FilteredLrelu forward{x, y, options, bias};
    if (pass != "forward") {
      forward.signs = memory.emplace_back(context.allocate(SYLVITE_UINT32, shapes.signs));
    }
    calls.emplace_back(forward);
    if (forward.signs && pass == "backward") {
      context.run(forward);  // Its result serves as the gradient.
      calls.back() = FilteredLreluBackward{y, *forward.signs, x, options};
    }
  }
  add_traffic(state, {memory.begin(), memory.begin() + (pass == "forward" ? 2 : 3)});
  const bool fits_tensor_cores = layer.dtype != SYLVITE_FLOAT32 && context.device().is_gpu != 0;
  add_cost(state, fits_tensor_cores ? Cost::tensor_multiply_adds : Cost::multiply_adds,
           multiply_adds(layer.op));
  label_variants(state, context, context.explain(calls[0]));
  time_calls(state, context, [&](int i) { context.run(calls[i % sets]); });
}

void add_layers(const Device& device) {
  const int batch = device.is_gpu != 0 ? 4 : 1;
  for (const auto network : {reference::Network::t, reference::Network::r}) {
    for (int index = 0; index < reference::stylegan3_layers; ++index) {
      for (const std::string pass : {"forward", "signs", "fast", "backward"}) {
        const char* letter = network == reference::Network::t ? "T" : "R";
        const auto add_row = [&](const std::string& workload, bool channels_last) {
          add("filtered_lrelu", device, workload, "sylvite",
              [=](benchmark::State& state, const Context& context) {
                time_layer(state, context, reference::stylegan3_layer(network, index, batch), pass,
                           channels_last);
              });
        };
        const std::string workload = letter + std::to_string(index) + "_" + pass;
        add_row(workload, false);
        if (device.is_gpu != 0 && (pass == "forward" || pass == "backward")) {
          add_row(workload + "_channels_last", true);
        }
      }
    }
  }
}

const Suite suite(add_layers);

}  // namespace
}  // namespace sylvite::bench
