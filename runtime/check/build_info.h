// The operators that this program can check and tune: those of the build, and those it has loaded.
#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "runtime/check/knob_rules.h"
#include "runtime/check/problem.h"
#include "runtime/core/catalog.h"

namespace sylvite::checker {

struct BuiltWorkload {
  std::string name;
  std::string on;  // "gpu", or "cpu" for any device that is not one.
  std::string call;
};

struct BuiltOperator {
  BuiltOperator(const detail::Catalog& its_catalog, ProblemFactory its_problems);
  // Its problems come from the description of its functions, and from its references.
  explicit BuiltOperator(const sdk::Operator& described);

  std::string name;
  const detail::Catalog* catalog;
  ProblemFactory problems;
  KnobRules knobs;
  std::map<std::string, sdk::Variant> variants;
  std::vector<BuiltWorkload> workloads;
  std::filesystem::path pack;  // Empty if it is built in.
};

// CMake fills this in, from build_info.cpp.in.
struct BuildInfo {
  std::string halide;
  // The generator's arguments, the target first, for each GPU back end and each level of CPU.
  std::map<std::string, std::vector<std::string>> targets;
};

const BuildInfo& build_info();

std::deque<BuiltOperator> built_in_operators();  // generators/planner writes it.
const std::deque<BuiltOperator>& operators();

// Takes an operator's name, or the path of its pack, which ends in ".pack". It loads a pack, so
// call it before any other thread starts. Returns the name.
std::string add_operator(const std::string& name_or_pack);

// Throws with the names that there are.
const BuiltOperator& operator_named(const std::string& name);

// Every row of the catalog for a variant that runs on the device, those with no entry too.
std::vector<detail::Kernel> built_kernels(const std::string& op, const std::string& variant,
                                          const Device& device);
detail::Kernel default_kernel(const std::string& op, const std::string& variant,
                              const Device& device);

}  // namespace sylvite::checker
