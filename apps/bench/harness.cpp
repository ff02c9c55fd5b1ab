#include "apps/bench/harness.h"

#include <algorithm>
#include <chrono>
#include <sstream>
#include <vector>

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
      body(state, Context(device.id));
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

namespace {

// Reports the median of several rounds, and their range as a percentage of it.
void report_rounds(benchmark::State& state, const std::function<double()>& round) {
  constexpr std::size_t rounds = 9;
  for ([[maybe_unused]] auto iteration : state) {
    std::vector<double> times(rounds);
    std::generate(times.begin(), times.end(), round);
    std::sort(times.begin(), times.end());
    state.SetIterationTime(times[rounds / 2]);
    state.counters["spread%"] = 100 * (times.back() - times.front()) / times[rounds / 2];
  }
}

}  // namespace

void time_calls(benchmark::State& state, const Context& context,
                const std::function<void(int)>& call) {
  int next = 0;
  const auto mean_of = [&](int calls) {
    const auto start = Clock::now();
    for (int i = 0; i < calls; ++i) call(next++);
    context.synchronize();
    return seconds_since(start) / calls;
  };
  mean_of(1);  // Compiles and allocates.
  constexpr double round_seconds = 0.02;
  const int calls = std::max(1, static_cast<int>(round_seconds / mean_of(2)));
  mean_of(calls);
  report_rounds(state, [&] { return mean_of(calls); });
}

void time_host(benchmark::State& state, const Context& context, const std::function<void()>& call) {
  call();
  report_rounds(state, [&] {
    constexpr int calls = 100;  // Too few to fill the driver's queue and block.
    context.synchronize();
    const auto start = Clock::now();
    for (int i = 0; i < calls; ++i) call();
    return seconds_since(start) / calls;
  });
  context.synchronize();
}

void time_copy(benchmark::State& state, const Context& context, std::int64_t bytes) {
  const int sets = sets_to_defeat_cache(context.device(), 2 * bytes);
  const std::vector<std::uint8_t> ones(bytes, 1);
  std::vector<Array> sources;
  std::vector<Array> copies;
  for (int i = 0; i < sets; ++i) {
    sources.push_back(context.upload(view(ones.data(), {bytes})));
    copies.push_back(context.allocate(SYLVITE_UINT8, {bytes}));
  }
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
