// compare.py's access to the largest launch of one kernel in a tuner's workload.
//
//   sylvite-autoschedule cuda|opencl OPERATOR WORKLOAD VARIANT_PREFIX
//     prints the command that generates the kernel afresh, with the launch's sizes as estimates.
//   sylvite-autoschedule DEVICE OPERATOR WORKLOAD VARIANT_PREFIX LIBRARY
//     checks the public call with the library's kernel in place of ours, and names the device.
//     When its input ends, it prints the microseconds of our kernel and of the library's.
#include <algorithm>
#include <chrono>
#include <iostream>
#include <optional>
#include <regex>

#include "apps/bench/autoschedulers/rival.h"
#include "runtime/check/build_info.h"
#include "runtime/check/device_info.h"
#include "runtime/check/staged_problem.h"
#include "runtime/core/error.h"

namespace sylvite::bench {
namespace {

using detail::concat;
using detail::Kernel;

struct Request {
  std::string device, op, workload, prefix;
};

// Receives the chosen kernel's launches, as a generated function has nowhere to keep state.
std::function<int(void**)>& on_launch() {
  static std::function<int(void**)> handler;
  return handler;
}

std::string estimate_of(const halide_filter_argument_t& argument, const void* value) {
  if (argument.kind != halide_argument_kind_input_scalar) {
    const auto& buffer = *static_cast<const halide_buffer_t*>(value);
    std::string extents;
    for (int d = 0; d < buffer.dimensions; ++d) extents += concat(buffer.dim[d].extent, "x");
    return extents;
  }
  halide_scalar_value_t scalar;
  std::memcpy(&scalar.u, value, argument.type.bytes());
  if (argument.type.code == halide_type_int) return std::to_string(scalar.u.i32);
  if (argument.type.code == halide_type_uint) return std::to_string(scalar.u.u32);
  return std::to_string(argument.type.bits == 32 ? scalar.u.f32 : scalar.u.f64);
}

struct Launch {
  Kernel kernel;
  int number = 0;  // Among the kernel's launches in the call.
  std::string estimates{};
};

// Leaves the context sending that kernel's launches to `on_launch`.
Launch find_largest_launch(const Context& context, const Request& request) {
  context.set_tunings("none");
  std::vector<Kernel>& overrides = context.get()->overrides;
  const auto problem =
      checker::operator_named(request.op).problems.timed(context, request.workload);
  sylvite_call call{};
  call.action = SYLVITE_PLAN;
  check(checker::call_without_data(context, *problem, call));
  for (const detail::Pick& pick : context.get()->picks) overrides.push_back(*pick.kernel);
  const auto chosen = std::find_if(overrides.begin(), overrides.end(), [&](const Kernel& kernel) {
    return std::string(kernel.variant).rfind(request.prefix, 0) == 0;
  });
  detail::require(chosen != overrides.end(), "the workload uses no variant ", request.prefix, "*");

  Launch largest{*chosen};
  const halide_filter_metadata_t& signature = *chosen->metadata();
  for (Kernel& kernel : overrides) kernel.entry = [](void**) { return 0; };
  chosen->entry = [](void** values) { return on_launch()(values); };
  on_launch() = [&, number = 0, most = std::size_t{0}](void** values) mutable {
    std::string estimates;
    std::size_t bytes = 0;
    for (int i = 1, outputs = 0; i < signature.num_arguments; ++i) {
      const halide_filter_argument_t& argument = signature.arguments[i];
      const bool is_output = argument.kind == halide_argument_kind_output_buffer;
      estimates += concat(i > 1 ? "," : "", is_output ? std::to_string(outputs++) : argument.name,
                          ":", estimate_of(argument, values[i]));
      if (argument.kind == halide_argument_kind_input_scalar) continue;
      bytes += bytes_in(*static_cast<halide_buffer_t*>(values[i]));
    }
    if (bytes > most) largest = {largest.kernel, number, estimates};
    most = std::max(most, bytes);
    ++number;
    return 0;
  };
  call.action = SYLVITE_WARM_UP;
  check(checker::call_without_data(context, *problem, call));
  overrides = {Kernel(*chosen)};
  return largest;
}

void print_command(const Request& request) {
  const checker::DeviceInfo device = checker::remote_device(request.device);
  const Launch launch = find_largest_launch(checker::posing_as(device), request);
  const checker::BuiltOperator& op = checker::operator_named(request.op);
  const std::string& target = checker::build_info().targets.at(request.device).front();
  std::cout << SYLVITE_BIN "/../generators/" << op.name << "_generator\n-g\n"
            << op.variants.at(launch.kernel.variant).generator
            << "\n-f\nrival\n-p\n" SYLVITE_HALIDE_PLUGINS "\n"
            << std::regex_replace(target, std::regex("-no_runtime"), "")
            << "\nspec=" << launch.kernel.spec
            << "\nautoscheduler=Afresh\nautoscheduler.estimates=" << launch.estimates << '\n';
}

// The median of five rounds of about 10 ms, or one call's time if it takes longer than they would.
double microseconds(const std::function<void()>& launch, const std::function<void()>& wait) {
  const auto mean_of = [&](int calls) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; ++i) launch();
    wait();
    const auto elapsed = std::chrono::steady_clock::now() - start;
    return std::chrono::duration<double, std::micro>(elapsed).count() / calls;
  };
  wait();
  const double once = mean_of(1);
  if (once > 5e4) return once;
  std::array<double, 5> rounds{};
  for (double& round : rounds) round = mean_of(1 + static_cast<int>(1e4 / once));
  std::sort(rounds.begin(), rounds.end());
  return rounds[2];
}

void check_and_time(const Request& request, const std::string& library) {
  const Context context(request.device);
  detail::require(context.device().backend != SYLVITE_CPU, "the autoschedulers are for GPUs");
  const Launch launch = find_largest_launch(context, request);
  const auto ours = launch.kernel.entry;
  detail::Queue& queue = *context.get()->queue;
  const auto at_the_launch = [&](const std::function<void(void**)>& action) {
    on_launch() = [&, action, number = 0](void** values) mutable {
      const bool warming = (*static_cast<detail::Invocation**>(values[0]))->options.compile_only;
      if (warming || number++ != launch.number) return ours(values);
      action(values);
      return 0;
    };
  };

  const checker::ProblemFactory problems = checker::operator_named(request.op).problems;
  checker::StagedProblem staged(context, problems.timed(context, request.workload), false);
  std::optional<Rival> rival;
  at_the_launch([&](void** values) {
    rival.emplace(library, *launch.kernel.metadata(), values, queue);
    rival->launch();
    rival->deliver();
  });
  staged.check("");
  std::cout << context.device().name << '\n' << std::flush;

  std::cin.ignore(std::numeric_limits<std::streamsize>::max());
  at_the_launch([&](void** values) {
    std::cout << microseconds([&] { ours(values); }, [&] { queue.synchronize(); }) << ' '
              << microseconds([&] { rival->launch(); }, [&] { rival->wait(); }) << '\n';
  });
  staged.launch("");
}

}  // namespace
}  // namespace sylvite::bench

int main(int argc, char** argv) try {
  sylvite::detail::require(
      argc == 5 || argc == 6,
      "usage: sylvite-autoschedule DEVICE OPERATOR WORKLOAD VARIANT [LIBRARY]");
  const sylvite::bench::Request request{argv[1], argv[2], argv[3], argv[4]};
  if (argc == 5) sylvite::bench::print_command(request);
  if (argc == 6) sylvite::bench::check_and_time(request, argv[5]);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
