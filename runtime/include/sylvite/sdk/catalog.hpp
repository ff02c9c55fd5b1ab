// An operator as the library sees it: tables that generators/planner writes from the manifest.
// They are plain data, because an operator may be compiled apart from the library.
#pragma once

#include <atomic>
#include <cstdint>

#include "generators/shared/kernel_needs.h"
#include "sylvite/core.hpp"
#include "sylvite/sdk/function.hpp"
#include "sylvite/sdk/knob_rules.hpp"
#include "sylvite/sdk/span.hpp"

struct halide_filter_metadata_t;

namespace sylvite::sdk {

// Raise this with any change to the layout of a struct in this folder, or of the table in host.hpp.
inline constexpr int abi_version = 1;

// Where a kernel's knobs come from. All empty for the default schedule and for a fallback.
struct Tuning {
  const char* device = "";
  const char* architecture = "";
  const char* workload = "";
  double size = 0;  // The workload's, on the scale that the operator gives `choose`.
  // Whether the knobs now generate other code than the tuner timed. The kernel is still used.
  bool timed_on_other_code = false;
  // Why the record cannot be used. Such a kernel has no entry.
  const char* refusal = "";
  const char* pack = "";  // The file that it was loaded from. Empty if it is built in.

  [[nodiscard]] bool is_default() const { return *device == '\0'; }
};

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

struct Variant {
  const char* name;
  const char* generator;  // Its registered name.
  bool on_metal;          // Whether the manifest lists Metal, even if this build has none.
};

// One call that is worth tuning.
struct Workload {
  const char* name;
  const char* on;  // "gpu", or "cpu" for any device that is not one.
  const char* call;
};

struct Catalog {
  int abi;  // This stays first, so that the library can refuse any other layout.
  const char* operator_name;
  // Variants in the manifest's order, the most specific first. For each target, a variant has its
  // default, then its fallback if it has one, and then its tunings.
  Span<Kernel> kernels;
  Span<Variant> variants;
  Span<Workload> workloads;
  Span<Function> functions;  // None if the operator's C functions are written by hand.
  KnobRules rules;
  std::atomic<const void*>* dispatch;  // Where the library keeps what it derives from all this.
};

// What an operator's pack holds.
struct Operator {
  const Catalog* catalog;
  // The unscheduled algorithm of each form of each function, under the name of the form's variant.
  Span<Kernel> references;
};

}  // namespace sylvite::sdk
