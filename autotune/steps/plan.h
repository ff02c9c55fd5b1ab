// From what the user asked for to tasks.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "autotune/task.h"

namespace sylvite::tune {

struct Request {
  std::vector<std::string> operators;  // Empty for all.
  std::vector<std::string> workloads;  // Names from the manifest, or "field:value,...".
  std::string variants;                // A regular expression.
  std::filesystem::path generator;     // With `space`, a user's own in place of operators.
  std::filesystem::path space;
};

// Each with every candidate that the device allows. A workload's tasks are adjacent.
std::vector<Task> plan_tasks(const Request& request, const DeviceInfo& device);

// Drops the candidates that exceed the device's limits, and puts its name in the key.
void fit_to_device(Task& task, const DeviceInfo& device);

// Keeps the candidates of `count` compiled kernels: first the default, the tunings in this build
// and the default's neighbours, then a random sample.
void narrow(Task& task, const DeviceInfo& device, std::size_t count, std::uint32_t seed);

// `knobs` with the default for each one that it leaves out.
Setting completed(Setting knobs, const Task& task);

}  // namespace sylvite::tune
