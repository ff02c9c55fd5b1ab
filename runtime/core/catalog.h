// The generated functions in this build. CMake writes the tables from each variants.json.
#pragma once

#include <vector>

#include "sylvite/core.hpp"

struct halide_filter_metadata_t;

namespace sylvite::detail {

// Where a kernel's knobs come from. All empty for the default schedule.
struct Tuning {
  const char* device = "";
  const char* architecture = "";
  const char* workload = "";
  double size = 0;         // The workload's, on the scale that the operator gives `choose`.
  const char* stale = "";  // Why the record cannot be trusted; such a kernel has no entry.

  [[nodiscard]] bool is_default() const { return *device == '\0'; }
};

// One variant, compiled for one target with one set of knobs.
struct Kernel {
  const char* variant;
  const char* spec;
  Backend backend;
  const char* instruction_set;  // For the CPU: the architecture that it needs.
  const char* knobs;
  int (*entry)(void**);
  const halide_filter_metadata_t* (*metadata)();
  Tuning tuning;
};

struct Catalog {
  const char* operator_name;
  std::vector<Kernel> kernels;  // Variants in the manifest's order, the most specific first.
};

const std::vector<const Catalog*>& catalogs();
bool is_built(Backend backend);

}  // namespace sylvite::detail
