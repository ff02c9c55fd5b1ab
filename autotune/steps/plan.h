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
  bool native = false;  // Whether a CPU's candidates may also use AVX-512.
};

// Each with every candidate that its generator takes. A workload's tasks are adjacent.
std::vector<Task> plan_tasks(const Request& request, const DeviceInfo& device);

// The same for one call of an operator. There are none if no kernel of the call has knobs.
std::vector<Task> plan_call(const std::string& op, const std::string& call, bool native,
                            const DeviceInfo& device);

// The task that a record is the winner of, with no candidates. Throws if this build has none.
Task task_of_record(const Key& key, const DeviceInfo& device);
// The same with only what it takes to compile the record, which is no device. Only the default
// schedule counts as built in.
Task task_to_compile(const Key& key);
void require_generator(const Task& task);

// Whether the knobs are valid together. Whether they also fit the device is known only from their
// generated code. Throws std::invalid_argument for a knob or a value that is not declared.
bool generator_takes(const Task& task, const Setting& knobs, const DeviceInfo& device);

// Gives the task the device's name, its default and its built-in kernels, and drops the candidates
// that the generator does not take.
void fit_to_device(Task& task, const DeviceInfo& device);

// Keeps the candidates of `count` compiled kernels: first the default, the tunings in this build
// and the default's neighbours, then a random sample.
void narrow(Task& task, std::size_t count, std::uint32_t seed);

// `knobs` with the declared default for each one that it leaves out.
Setting completed(Setting knobs, const Task& task);

}  // namespace sylvite::tune
