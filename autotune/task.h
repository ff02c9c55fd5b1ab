// The tuner's basic types: what is tuned, on which device, and what came of it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "autotune/search/space.h"
#include "runtime/check/device_info.h"

namespace sylvite::tune {

// The tuner is built on the checker's problems, devices and tables.
using namespace checker;  // NOLINT(google-build-using-namespace)

// Identifies what was measured: one variant, on one workload and one device.
struct Key {
  std::string device;
  std::string architecture;
  std::string backend;
  std::string op;
  std::string variant;
  std::string workload;  // Its name.
  std::string call;      // Its arguments.
  double size = 0;       // The number by which dispatch finds the workload nearest to a call.
  std::string halide;
  std::string default_code;  // The hash of the default schedule's generated code.
  std::string sources;       // What files of version 1 have in its place: a hash of the C++.

  [[nodiscard]] const std::string& code_or_sources() const {
    return default_code.empty() ? sources : default_code;
  }
  // Whether a tuning file has room for only one of the two, whatever code each was timed on.
  [[nodiscard]] bool same_slot(const Key& other) const {
    return same_workload(other) && variant == other.variant;
  }
  [[nodiscard]] bool same_workload(const Key& other) const {
    return device == other.device && backend == other.backend && op == other.op &&
           call == other.call;
  }
  // Dispatch knows a workload by its size alone, so it would give the same record to both.
  [[nodiscard]] bool ties_with(const Key& other) const {
    return device == other.device && backend == other.backend && variant == other.variant &&
           size == other.size;
  }
  [[nodiscard]] bool same_code(const Key& other) const {
    return halide == other.halide && code_or_sources() == other.code_or_sources();
  }
  [[nodiscard]] std::string title() const { return variant + " on " + workload; }
};

// How to compile a candidate.
struct Recipe {
  std::string generator;       // The executable.
  std::string generator_hash;  // Of its bytes.
  std::string target;
  std::vector<std::string> arguments;  // All but the target and the knobs.
  bool foreign = false;                // Whether it is a user's generator, on Halide's own runtime.
};

// A kernel that is linked into this program.
struct BuiltIn {
  std::string knobs;  // As the catalog spells them.
  std::string code;
};

// One kernel to tune on one workload.
struct Task {
  Key key;
  std::string spec;
  Recipe recipe;
  Space space;
  // The knobs that the device gets with no tuning. Empty for a foreign generator, which knows its
  // own.
  Setting defaults;
  // The candidates that need no compiling, by their `compiled_knobs`.
  std::map<Setting, BuiltIn> built_in;
  double weight = 1;  // The tasks share the budget in proportion to this.
};

inline bool uses_avx512(const Task& task, const Setting& knobs) {
  return !task.recipe.foreign && knobs.count(avx512_knob) != 0 && knobs.at(avx512_knob) == "1";
}

// The knobs that change generated code. The runtime applies the others.
inline Setting compiled_knobs(const Task& task, Setting knobs) {
  if (task.recipe.foreign) return knobs;
  for (const char* name : launch_knobs) knobs.erase(name);
  if (!uses_avx512(task, knobs)) knobs.erase(avx512_knob);
  return knobs;
}

enum class Status : std::uint8_t { ok, compile, crash, hang, error, wrong, limits };
inline constexpr std::array<const char*, 7> status_names{"ok",    "compile", "crash", "hang",
                                                         "error", "wrong",   "limits"};
inline const char* name_of(Status status) { return status_names[static_cast<int>(status)]; }

struct Trial {
  Setting knobs;
  Status status = Status::ok;
  std::string detail;           // Of a failure.
  std::vector<double> samples;  // Microseconds a call.
  std::string code;             // The hash of the candidate's code. Empty if it did not compile.
};

// The outcome of a contest. Both times are of the whole call: one with the winner and those of the
// workload's earlier kernels, and the other with every kernel at its default.
struct Verdict {
  Setting incumbent;
  Setting winner;
  double microseconds = 0;
  double default_microseconds = 0;
  int rounds = 0;
  std::int64_t timestamp = 0;  // Milliseconds since 1970.
  std::string code;            // The winner's.

  [[nodiscard]] double speedup() const { return default_microseconds / microseconds; }
};

}  // namespace sylvite::tune
