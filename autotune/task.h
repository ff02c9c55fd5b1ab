// The tuner's nouns: what is tuned, where, and what came of it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "autotune/search/space.h"
#include "runtime/check/device_info.h"

namespace sylvite::tune {

// The tuner is built on the checker's problems, devices and tables.
using namespace checker;  // NOLINT(google-build-using-namespace)

// What a measurement is a measurement of.
struct Key {
  std::string device;
  std::string architecture;
  std::string backend;
  std::string op;
  std::string variant;
  std::string workload;  // Its name.
  std::string call;      // Its arguments.
  double size = 0;       // On dispatch's scale.
  std::string halide;
  std::string sources;

  // Whether one record stands in for the other, though perhaps from other sources.
  [[nodiscard]] bool same_slot(const Key& other) const {
    return same_workload(other) && variant == other.variant;
  }
  [[nodiscard]] bool same_workload(const Key& other) const {
    return device == other.device && backend == other.backend && op == other.op &&
           call == other.call;
  }
  [[nodiscard]] bool same_build(const Key& other) const {
    return halide == other.halide && sources == other.sources;
  }
  [[nodiscard]] std::string title() const { return variant + " on " + workload; }
};

// How to compile a candidate.
struct Recipe {
  std::string generator;       // The executable.
  std::string generator_hash;  // Of its bytes.
  std::string target;
  std::vector<std::string> arguments;  // All but the target and the knobs.
  bool foreign = false;                // A user's own generator, run on Halide's own runtime.
};

// One kernel to tune on one workload.
struct Task {
  Key key;
  std::string spec;
  Recipe recipe;
  Space space;
  Setting defaults;  // Empty for a foreign generator, which knows its own.
};

enum class Status : std::uint8_t { ok, compile, crash, hang, error, wrong };
inline constexpr std::array<const char*, 6> status_names{"ok",   "compile", "crash",
                                                         "hang", "error",   "wrong"};
inline const char* name_of(Status status) { return status_names[static_cast<int>(status)]; }

struct Trial {
  Setting knobs;
  Status status = Status::ok;
  std::string detail;           // Of a failure.
  std::vector<double> samples;  // Microseconds a call.
};

// The outcome of an interleaved re-measurement. Its times are of the whole call, with the winners
// of the workload's earlier kernels in place, and with every kernel at its default.
struct Verdict {
  Setting incumbent;
  Setting winner;
  double microseconds = 0;
  double default_microseconds = 0;
  int rounds = 0;
  std::int64_t timestamp = 0;  // Milliseconds since 1970.

  [[nodiscard]] double speedup() const { return default_microseconds / microseconds; }
};

}  // namespace sylvite::tune
