#include <iostream>
#include <memory>
#include <sylvite/concat.hpp>

#include "apps/cli/command.h"
#include "apps/cli/outputs.h"
#include "apps/io/npy.h"

namespace sylvite::cli {
namespace {

struct ConcatCommandLine {
  std::vector<std::string> inputs;
  std::string output, device;
  int axis = 0;
  bool explain = false;
};

void join(const ConcatCommandLine& options) {
  check_output(options.inputs, options.output);
  const Context context(options.device);
  std::vector<io::HostArray> arrays;
  arrays.reserve(options.inputs.size());
  Concat call{{}, {}, options.axis};
  for (const std::string& path : options.inputs) {
    const Tensor array = arrays.emplace_back(io::read_npy(path)).tensor();
    call.arrays.push_back(array);
    io::naming(path, [&] { return concat_shape({call.arrays[0], array}, options.axis); });
  }
  const io::HostArray joined(arrays[0].dtype, concat_shape(call.arrays, options.axis));
  call.out = joined.tensor();
  if (options.explain) std::cout << context.explain(call);
  context.run(call);

  write_and_report(options.output, joined, context.device());
}

void define_concat(CLI::App& app) {
  const auto options = std::make_shared<ConcatCommandLine>();
  app.add_option("IN", options->inputs, "The .npy arrays, in order")->required();
  app.add_option("-o,--output", options->output, "The .npy file to write")->required();
  app.add_option("--axis", options->axis, "Counts from the end if negative")->capture_default_str();
  add_device_option(app, options->device);
  app.add_flag("--explain", options->explain, "Say which kernels run, and why");
  app.callback([options] { join(*options); });
}

const Command concat_command("concat", "Join .npy arrays along an axis", define_concat);

}  // namespace
}  // namespace sylvite::cli
