#include "apps/bench/harness.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <sstream>
#include <vector>

#include "runtime/check/device_info.h"
#include "runtime/core/context.h"
#include "runtime/core/tensor.h"

namespace sylvite::bench {
namespace {

using Clock = std::chrono::steady_clock;

std::vector<void (*)(const Device&)>& suites() {
  static std::vector<void (*)(const Device&)> all;
  return all;
}

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

}  // namespace

Settings& settings() {
  static Settings current;
  return current;
}

Suite::Suite(void (*add_benchmarks)(const Device&)) noexcept { suites().push_back(add_benchmarks); }

void add_all_suites() {
  for (const auto& add_benchmarks : suites()) {
    for (const Device& device : devices()) add_benchmarks(device);
  }
}

void add(const std::string& op, const Device& device, const std::string& workload,
         const std::string& contender, const Body& body) {
  const auto run = [device, body](benchmark::State& state) {
    state.SetLabel(device.name);
    try {
      const Context context(device.id);
      const std::vector<Context> clock_holders = checker::hold_clock_of(device);
      context.set_tunings(settings().tunings.front());
      body(state, context);
    } catch (const std::exception& error) {
      state.SkipWithError(error.what());
    }
  };
  const std::string name = op + "/" + device.id + "/" + workload + "/" + contender;
  // One long iteration: Google Benchmark would otherwise build the inputs again and again while
  // it looks for a count.
  benchmark::RegisterBenchmark(name.c_str(), run)
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(benchmark::kMicrosecond);
}

int sets_to_defeat_cache(const Device& device, std::size_t bytes) {
  const std::size_t enough = device.is_gpu != 0 ? 256 << 20 : 128 << 20;
  return static_cast<int>(std::clamp<std::size_t>((enough + bytes - 1) / bytes, 1, 64));
}

Array repeated(const Context& context, const Tensor& list, const Shape& shape) {
  Array array = context.allocate(list.dtype, shape);
  const std::int64_t count = detail::element_count(array);
  const Tensor flat = view(array.tensor().data, list.dtype, {count}, array.tensor().location);
  std::int64_t done = std::min(count, list.shape[0]);
  context.copy(detail::slice(list, 0, 0, done), detail::slice(flat, 0, 0, done));
  for (; done < count; done *= 2) {
    const std::int64_t part = std::min(done, count - done);
    context.copy(detail::slice(flat, 0, 0, part), detail::slice(flat, 0, done, part));
  }
  return array;
}

void add_cost(benchmark::State& state, Cost cost, double amount) {
  constexpr std::array names{"memory_bytes", "shared_bytes", "multiply_adds",
                             "tensor_multiply_adds", "integer_operations"};
  state.counters[names.at(static_cast<std::size_t>(cost))].value += amount;
}

void add_traffic(benchmark::State& state, const std::vector<Tensor>& tensors) {
  for (const Tensor& tensor : tensors) {
    add_cost(state, Cost::memory_bytes, static_cast<double>(detail::byte_range(tensor).size()));
  }
}

namespace {

using Round = std::function<double()>;

// Runs the contenders' rounds in turns, and returns each one's median. The row gets the first's,
// and its range as a percentage of that.
std::vector<double> report_rounds(benchmark::State& state, const std::vector<Round>& contenders) {
  std::vector<double> medians;
  for ([[maybe_unused]] auto iteration : state) {
    std::vector<std::vector<double>> times(contenders.size());
    for (int round = 0; round < settings().rounds; ++round) {
      for (std::size_t i = 0; i < times.size(); ++i) times[i].push_back(contenders[i]());
    }
    for (std::vector<double>& own : times) {
      std::sort(own.begin(), own.end());
      medians.push_back(own[own.size() / 2]);
    }
    state.SetIterationTime(medians[0]);
    state.counters["spread%"] = 100 * (times[0].back() - times[0].front()) / medians[0];
  }
  return medians;
}

double tuned_kernels_of_latest_call(const Context& context) {
  const auto& picks = context.get()->picks;
  const auto is_tuned = [](const detail::Pick& pick) { return !pick.kernel->tuning.is_default(); };
  return static_cast<double>(std::count_if(picks.begin(), picks.end(), is_tuned));
}

}  // namespace

void time_calls(benchmark::State& state, const Context& context,
                const std::function<void(int)>& call) {
  int next = 0;
  const auto mean_of = [&](const std::string& tunings, int calls) {
    context.set_tunings(tunings);
    const auto start = Clock::now();
    for (int i = 0; i < calls; ++i) call(next++);
    context.synchronize();
    return seconds_since(start) / calls;
  };
  const std::vector<std::string>& choices = settings().tunings;
  std::vector<Round> contenders;
  std::vector<double> tuned;
  for (const std::string& tunings : choices) {
    mean_of(tunings, 1);  // Compiles and allocates.
    tuned.push_back(tuned_kernels_of_latest_call(context));
    // The first estimate is mostly the wait for the device, if a call is short.
    int calls = 1;
    for (int estimate = 0; estimate < 2 && settings().round_seconds > 0; ++estimate) {
      calls = std::max(1, static_cast<int>(settings().round_seconds / mean_of(tunings, calls)));
    }
    contenders.emplace_back([&, calls] { return mean_of(tunings, calls); });
    if (context.get()->picks.empty()) break;  // A peer, which no tuning affects.
  }
  const std::vector<double> medians = report_rounds(state, contenders);
  for (std::size_t i = 0; medians.size() > 1 && i < medians.size(); ++i) {
    state.counters["us[" + choices[i] + "]"] = 1e6 * medians[i];
    state.counters["tuned[" + choices[i] + "]"] = tuned[i];
  }
}

void time_host(benchmark::State& state, const Context& context, const std::function<void()>& call) {
  call();
  const Round round = [&] {
    constexpr int calls = 100;  // Too few to fill the driver's queue and block.
    context.synchronize();
    const auto start = Clock::now();
    for (int i = 0; i < calls; ++i) call();
    return seconds_since(start) / calls;
  };
  report_rounds(state, {round});
  context.synchronize();
}

void time_copy(benchmark::State& state, const Context& context, std::int64_t bytes) {
  const int sets = sets_to_defeat_cache(context.device(), 2 * bytes);
  const std::vector<std::uint8_t> ones(1 << 16, 1);
  std::vector<Array> sources;
  std::vector<Array> copies;
  for (int i = 0; i < sets; ++i) {
    sources.push_back(repeated(context, view(ones.data(), {1 << 16}), {bytes}));
    copies.push_back(context.allocate(SYLVITE_UINT8, {bytes}));
  }
  add_traffic(state, {sources[0], copies[0]});
  time_calls(state, context, [&](int i) { context.copy(sources[i % sets], copies[i % sets]); });
}

void label_variants(benchmark::State& state, const Context& context,
                    const std::string& explanation) {
  std::string label = context.device().name;
  std::istringstream lines(explanation);
  for (std::string line; std::getline(lines, line);) {
    if (line.rfind("using ", 0) != 0) continue;
    label += "; " + line.substr(6, line.find(" [") - 6);
    if (line.find("]: tuned") != std::string::npos) label += " (tuned)";
  }
  state.SetLabel(label);
}

}  // namespace sylvite::bench
