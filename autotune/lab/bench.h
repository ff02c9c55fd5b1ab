// Inside a worker process: one workload's buffers, and the candidates that run on them.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "autotune/task.h"

namespace sylvite::tune {

struct BenchSetup {
  std::string device;
  std::string device_name;
  std::string op;
  std::string call;
  bool timed = false;  // The timed size, or else the awkward ones.
  // For a foreign generator: Halide's runtime, and the default that stands as the reference.
  std::string runtime;
  std::string reference;
};

struct Candidate {
  std::string variant;
  std::string knobs;
  std::string library;
};

struct Failure : std::runtime_error {
  Failure(Status kind, const std::string& detail) : std::runtime_error(detail), status(kind) {}
  Status status;
};

class Bench {
 public:
  Bench() = default;
  Bench(const Bench&) = delete;
  Bench& operator=(const Bench&) = delete;
  virtual ~Bench() = default;

  virtual void use(const std::vector<Candidate>& lineup) = 0;
  // Runs each size on poisoned buffers, and throws a Failure unless the results are right.
  virtual void check() = 0;
  // Queues a call on the next copy of the data.
  virtual void launch() = 0;
  virtual void wait() = 0;
};

std::unique_ptr<Bench> make_operator_bench(const BenchSetup& setup);
std::unique_ptr<Bench> make_generator_bench(const BenchSetup& setup);

// As a float16 it is NaN, and as a float32 -4e37.
inline constexpr std::uint8_t poison = 0xFD;
inline constexpr std::int64_t guard_bytes = 4096;

// How many copies of a call's data it takes to overflow the caches.
inline std::int64_t copies_to_evict(std::int64_t bytes) {
  constexpr std::int64_t footprint = std::int64_t{256} << 20;
  return std::min<std::int64_t>((footprint + bytes) / (bytes + 1), 1024);
}

}  // namespace sylvite::tune
