// The operators, variants and workloads of this build. CMake fills in build_info.cpp.in.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/check/knob_rules.h"
#include "runtime/check/problem.h"
#include "runtime/core/catalog.h"

namespace sylvite::checker {

struct BuiltVariant {
  std::string generator;  // Its registered name.
  bool on_metal;
};

struct BuiltWorkload {
  std::string name;
  std::string on;  // "gpu", or "cpu" for any device that is not one.
  std::string call;
};

struct BuiltOperator {
  std::string name;
  ProblemFactory problems;
  KnobRules knobs;
  std::string generator;  // The executable, relative to the build's bin/.
  std::map<std::string, BuiltVariant> variants;
  std::vector<BuiltWorkload> workloads;
};

struct BuildInfo {
  std::string halide;
  std::string compiler;
  // The generator's arguments, the target first, for "cuda", "opencl" and each level of CPU.
  std::map<std::string, std::vector<std::string>> targets;
  std::vector<BuiltOperator> operators;
};

const BuildInfo& build_info();

// Throws with the names that there are.
const BuiltOperator& operator_named(const std::string& name);

// Every row of the catalog for a variant that runs on the device, those with no entry too.
std::vector<detail::Kernel> built_kernels(const std::string& op, const std::string& variant,
                                          const Device& device);
detail::Kernel default_kernel(const std::string& op, const std::string& variant,
                              const Device& device);

}  // namespace sylvite::checker
