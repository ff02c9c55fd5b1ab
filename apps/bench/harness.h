// What every benchmark shares: how it is registered, and how it is timed.
#pragma once

#include <benchmark/benchmark.h>

#include <cstddef>
#include <functional>
#include <string>

#include "sylvite/core.hpp"

namespace sylvite::bench {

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

// Times `call(i)`, for i counting up, from the first launch until the device has finished.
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
