// Inside a worker process: one workload's buffers, and the candidates that run on them.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "autotune/task.h"
#include "runtime/check/test_memory.h"

namespace sylvite::tune {

struct RunnerSetup {
  std::string device;
  std::string device_name;
  std::string op;  // Its name, or its pack.
  std::string call;
  // Which sizes it holds: the workload's own, the small awkward ones, or both.
  bool timed = false;
  bool awkward = false;
  // For a foreign generator: Halide's runtime, and the default that stands as the reference.
  std::string runtime;
  std::string reference;
};

struct Candidate {
  std::string variant;
  std::string knobs;
  std::string library;      // Empty for a built-in kernel.
  std::string built_knobs;  // For a built-in kernel, the knobs by which the catalog lists it.
  bool needs_avx512 = false;
};

struct Failure : std::runtime_error {
  Failure(Status kind, const std::string& detail) : std::runtime_error(detail), status(kind) {}
  Status status;
};

class Runner {
 public:
  Runner() = default;
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  virtual ~Runner() = default;

  virtual void use(const std::vector<Candidate>& lineup) = 0;
  // Runs each size on poisoned buffers, and throws a Failure unless the results are right.
  virtual void check() = 0;
  // Queues a call on the next copy of the data.
  virtual void launch() = 0;
  virtual void wait() = 0;
};

std::unique_ptr<Runner> make_operator_runner(const RunnerSetup& setup);
std::unique_ptr<Runner> make_generator_runner(const RunnerSetup& setup);

}  // namespace sylvite::tune
