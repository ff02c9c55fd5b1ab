#include <iostream>
#include <memory>
#include <optional>
#include <sylvite/sort.hpp>

#include "apps/cli/command.h"
#include "apps/cli/outputs.h"
#include "apps/io/npy.h"

namespace sylvite::cli {
namespace {

struct SortCommandLine {
  std::string keys, output, values, values_output, device;
  std::vector<int> bits;
  bool descending = false, argsort = false, explain = false;
};

void check_outputs(const SortCommandLine& options) {
  const std::vector inputs{options.keys, options.values};
  check_output(inputs, options.output);
  if (options.values.empty()) return;
  check_output(inputs, options.values_output);
  if (io::resolved(options.output) == io::resolved(options.values_output)) {
    throw std::runtime_error(options.output + ": the keys and the values need a file each");
  }
}

void sort_files(const SortCommandLine& options) {
  check_outputs(options);
  const Context context(options.device);
  SortOptions order;
  order.descending = options.descending ? 1 : 0;
  if (!options.bits.empty()) {
    order.low_bit = options.bits[0];
    order.high_bit = options.bits[1];
  }
  const auto run = [&](const auto& call, const std::string& blamed) {
    const std::string explanation = io::naming(blamed, [&] { return context.explain(call); });
    if (options.explain) std::cout << explanation;
    context.run(call);
  };
  const auto write = [&](const std::string& path, const io::HostArray& array) {
    write_and_report(path, array, context.device());
  };

  const io::HostArray keys = io::read_npy(options.keys);
  Sort sort{keys.tensor(), keys.tensor(), std::nullopt, std::nullopt, order};
  if (options.argsort) {
    const io::HostArray indices(SYLVITE_INT64, keys.shape);
    run(Argsort{keys.tensor(), indices.tensor(), order}, options.keys);
    write(options.output, indices);
  } else if (options.values.empty()) {
    run(sort, options.keys);
    write(options.output, keys);
  } else {
    io::naming(options.keys, [&] { return context.workspace_size(sort); });
    const io::HostArray values = io::read_npy(options.values);
    sort.values = sort.sorted_values = values.tensor();
    run(sort, options.values);
    write(options.output, keys);
    write(options.values_output, values);
  }
}

void define_sort(CLI::App& app) {
  const auto options = std::make_shared<SortCommandLine>();
  app.add_option("KEYS", options->keys, "A .npy list of 32- or 64-bit numbers")->required();
  app.add_option("OUT,-o,--output", options->output, "The .npy file to write")->required();
  auto* values = app.add_option("--values", options->values, "A .npy list to move with the keys");
  auto* moved = app.add_option("--values-output", options->values_output, "Where to write it");
  values->needs(moved);
  moved->needs(values);
  app.add_flag("--argsort", options->argsort, "Write the keys' positions in sorted order")
      ->excludes(values);
  app.add_flag("--descending", options->descending, "Put the greatest key first");
  app.add_option("--bits", options->bits, "LOW,HIGH: compare only those bits of unsigned keys")
      ->expected(2)
      ->allow_extra_args(false)
      ->delimiter(',')
      ->check(CLI::Range(0, 64));
  add_device_option(app, options->device);
  app.add_flag("--explain", options->explain, "Say which kernels run, and why");
  app.callback([options] { sort_files(*options); });
}

const Command sort_command("sort", "Sort a .npy list, stably", define_sort);

}  // namespace
}  // namespace sylvite::cli
