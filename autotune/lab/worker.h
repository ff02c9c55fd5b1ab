// Candidates run in worker processes, so that one that crashes or hangs costs only its worker.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "autotune/lab/lab.h"
#include "autotune/lab/process.h"
#include "autotune/lab/runner.h"

namespace sylvite::tune {

// The tuner's handle on a worker. It starts the process when needed, and again after any failure,
// which may have damaged the buffers or the device's context.
class Worker {
 public:
  enum class Action : std::uint8_t { check, time };

  // A request that takes over `patience` seconds is a hang. Throws OutOfTime at the deadline.
  Outcome ask(const RunnerSetup& setup, Action action, const std::vector<Candidate>& lineup,
              double patience, Deadline deadline);
  void kill() const;

 private:
  Outcome exchange(const std::string& request, double patience, Deadline deadline);

  std::unique_ptr<Process> process_;
  std::string setup_;
};

// The main loop of `sylvite-tune worker`, which answers requests until the tuner goes away.
[[noreturn]] void serve();

}  // namespace sylvite::tune
