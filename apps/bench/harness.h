// What every benchmark shares: how it is registered, and how it is timed.
#pragma once

#include <benchmark/benchmark.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "sylvite/core.hpp"

namespace sylvite::bench {

// From the command line.
struct Settings {
  int rounds = 9;
  double round_seconds = 0.02;
  // For Context::set_tunings. The first gives a row's time, and the others take turns with it.
  std::vector<std::string> tunings{"auto"};
};
Settings& settings();

// A static Suite registers its benchmarks once for each device.
struct Suite {
  explicit Suite(void (*add_benchmarks)(const Device&)) noexcept;
};
void add_all_suites();

using Body = std::function<void(benchmark::State&, const Context&)>;

// Adds "<op>/<device>/<workload>/<contender>". The body gets a fresh context; if it throws, the
// row shows the message. The label is the device's name.
void add(const std::string& op, const Device& device, const std::string& workload,
         const std::string& contender, const Body& body);

// How many sets of buffers of this size to take in turn, so that none is still in cache.
int sets_to_defeat_cache(const Device& device, std::size_t bytes);

// A device array that repeats a dense host list, and has its type.
Array repeated(const Context& context, const Tensor& list, const Shape& shape);

// What the work cannot do without, from which the summary works out its floor.
enum class Cost : std::uint8_t {
  memory_bytes,
  shared_bytes,
  multiply_adds,
  tensor_multiply_adds,
  integer_operations
};
void add_cost(benchmark::State& state, Cost cost, double amount);
// The memory traffic of reading or writing each tensor once.
void add_traffic(benchmark::State& state, const std::vector<Tensor>& tensors);

// Times `call(i)`, for i counting up, from the first launch until the device has finished. With
// several tunings, counts each one's microseconds and tuned kernels as us[NAME] and tuned[NAME].
void time_calls(benchmark::State& state, const Context& context,
                const std::function<void(int)>& call);

// Times only what a call costs the calling thread.
void time_host(benchmark::State& state, const Context& context, const std::function<void()>& call);

// The yardstick for operators that are bound by memory: a copy of that many bytes.
void time_copy(benchmark::State& state, const Context& context, std::int64_t bytes);

// Adds the variants that `explanation` names to the row's label.
void label_variants(benchmark::State& state, const Context& context,
                    const std::string& explanation);

}  // namespace sylvite::bench
