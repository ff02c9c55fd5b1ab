#include <iostream>
#include <memory>
#include <optional>
#include <sylvite/filtered_lrelu.hpp>

#include "apps/cli/command.h"
#include "apps/cli/outputs.h"
#include "apps/io/npy.h"
#include "runtime/check/real_values.h"

namespace sylvite::cli {
namespace {

using io::HostArray;

struct LreluCommandLine {
  std::string input, output, device, fu, fd, bias;
  std::vector<int> padding{0};
  FilteredLreluOptions lrelu;
  bool explain = false;
};

Padding padding_of(const std::vector<int>& p) {
  if (p.size() == 3) throw CLI::ValidationError("--padding", "takes P, X,Y or X0,X1,Y0,Y1");
  return p.size() == 4 ? Padding(p[0], p[1], p[2], p[3]) : Padding(p.front(), p.back());
}

Filter read_filter(const Context& context, const std::string& path) {
  if (path.empty()) return {};
  const HostArray taps = io::to_float32(io::read_npy(path));
  return io::naming(path, [&] { return Filter(context, taps.tensor()); });
}

HostArray converted(const HostArray& array, DType dtype) {
  reference::Values values(array.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = io::value_at(array, i);
  HostArray result(dtype, array.shape);
  reference::store(values, dtype, result.bytes.data());
  return result;
}

// With leading dimensions of 1 where it has fewer than four.
Tensor as_nchw(const HostArray& array) {
  Shape shape = array.shape;
  if (shape.empty() || shape.size() > 4) {
    throw std::runtime_error("the array must have 1 to 4 dimensions, the last ones of N, C, H, W");
  }
  shape.insert(shape.begin(), 4 - shape.size(), 1);
  return view(array.bytes.data(), array.dtype, shape);
}

void activate(LreluCommandLine options) {
  options.lrelu.padding = padding_of(options.padding);
  check_output({options.input, options.fu, options.fd, options.bias}, options.output);
  const Context context(options.device);
  options.lrelu.fu = read_filter(context, options.fu);
  options.lrelu.fd = read_filter(context, options.fd);

  HostArray x = io::read_npy(options.input);
  if (x.dtype < SYLVITE_FLOAT16) x = io::to_float32(x);
  const Tensor input = io::naming(options.input, [&] { return as_nchw(x); });
  HostArray y(x.dtype, options.lrelu.output_shapes(input).y);
  FilteredLrelu call{input, y.tensor(), options.lrelu};
  std::optional<HostArray> bias;
  if (!options.bias.empty()) {
    call.b = bias.emplace(converted(io::read_npy(options.bias), x.dtype)).tensor();
  }
  if (options.explain) std::cout << context.explain(call);
  context.run(call);

  while (y.shape.size() > x.shape.size() && y.shape[0] == 1) y.shape.erase(y.shape.begin());
  write_and_report(options.output, y, context.device());
}

void define_lrelu(CLI::App& app) {
  const auto options = std::make_shared<LreluCommandLine>();
  FilteredLreluOptions& lrelu = options->lrelu;
  app.add_option("IN", options->input, "A .npy array: N x C x H x W, or the last of these")
      ->required();
  app.add_option("OUT", options->output, "The .npy file to write")->required();
  app.add_option("--fu", options->fu, "The upsampling filter, 1-D or 2-D, as .npy");
  app.add_option("--fd", options->fd, "The downsampling filter");
  app.add_option("-b,--bias", options->bias, "One value for each channel, as .npy");
  app.add_option("--up", lrelu.up, "The upsampling factor")->capture_default_str();
  app.add_option("--down", lrelu.down, "The downsampling factor")->capture_default_str();
  app.add_option("--padding", options->padding, "P, X,Y or X0,X1,Y0,Y1; negative values crop")
      ->delimiter(',')
      ->expected(1, 4)
      ->allow_extra_args(false);
  app.add_option("--gain", lrelu.gain, "Applied before the activation")->capture_default_str();
  app.add_option("--slope", lrelu.slope, "Of negative values")->capture_default_str();
  app.add_option("--clamp", lrelu.clamp, "The largest magnitude after the activation");
  app.add_flag("--flip-filter", lrelu.flip_filter, "Correlate, not convolve");
  add_device_option(app, options->device);
  app.add_flag("--explain", options->explain, "Say which kernels run, and why");
  app.callback([options] { activate(*options); });
}

const Command lrelu_command("lrelu", "StyleGAN3's filtered leaky ReLU, on .npy arrays",
                            define_lrelu);

}  // namespace
}  // namespace sylvite::cli
