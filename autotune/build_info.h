// What CMake knew when it built the tuner. It writes the definition from build_info.cpp.in.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "autotune/plugin.h"

namespace sylvite::tune {

struct BuiltVariant {
  std::string generator;  // Its registered name.
  std::string cpu_sources;
  std::string gpu_sources;
  bool on_metal;
};

struct BuiltWorkload {
  std::string name;
  std::string on;  // "gpu", or "cpu" for any device that is not one.
  std::string call;
};

struct BuiltOperator {
  std::string name;
  Plugin (*plugin)();
  std::string generator;  // The executable, from the tuner's own folder.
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

}  // namespace sylvite::tune
