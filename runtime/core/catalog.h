// The generated functions in this build. generators/planner writes the tables.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "generators/shared/kernel_needs.h"
#include "sylvite/core.hpp"

struct halide_filter_metadata_t;

namespace sylvite::detail {

// Where a kernel's knobs come from. All empty for the default schedule and for a fallback.
struct Tuning {
  const char* device = "";
  const char* architecture = "";
  const char* workload = "";
  double size = 0;  // The workload's, on the scale that the operator gives `choose`.
  // Whether the knobs now generate other code than the tuner timed. The kernel is still used.
  bool timed_on_other_code = false;
  // Why the generator no longer takes the record's knobs. Such a kernel has no entry.
  const char* refusal = "";

  [[nodiscard]] bool is_default() const { return *device == '\0'; }
};

// Where a generated function's parameter is among the buffers or the scalars of ArgumentValues.
using ArgumentSlot = std::uint16_t;

struct Signature {
  const char* generator;
  const ArgumentSlot* slots;  // One for each parameter.
};

// One variant, compiled for one target with one set of knobs.
struct Kernel {
  const char* variant;
  const char* spec;
  Backend backend;
  const char* instruction_set;  // For the CPU: the architecture that it needs.
  Signature signature;
  const char* knobs;  // Empty for the defaults, and otherwise all of them.
  int (*entry)(void**);
  const halide_filter_metadata_t* (*metadata)();
  const char* code;  // The hash of its generated code.
  KernelNeeds needs;
  Tuning tuning;

  // A fallback has the manifest's smaller knobs, for a device on which the default does not fit.
  [[nodiscard]] bool is_fallback() const { return tuning.is_default() && *knobs != '\0'; }
};

struct Catalog {
  const char* operator_name;
  // Variants in the manifest's order, the most specific first. For each target, a variant has its
  // default, then its fallback if it has one, and then its tunings.
  std::vector<Kernel> kernels;
};

const std::vector<const Catalog*>& catalogs();
bool is_built(Backend backend);

// Variants that a release had and this one has not. Forcing one leaves the choice to dispatch.
const std::vector<std::string_view>& retired_variants();

// The devices that this build has tunings from. The list is apart from the catalogs, so that a
// program which chooses its tunings does not link every operator.
struct TunedDevice {
  const char* name;
  Backend backend;
};
const std::vector<TunedDevice>& tuned_devices();

}  // namespace sylvite::detail
