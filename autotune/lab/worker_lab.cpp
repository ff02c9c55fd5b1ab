#include "autotune/lab/worker_lab.h"

#include "autotune/lab/parallel.h"

namespace sylvite::tune {
namespace {

// Each worker's context takes up to half a gigabyte of a GPU.
std::size_t screeners_for(const DeviceInfo& device, std::size_t jobs) {
  return std::clamp<std::size_t>(device.memory_bytes >> 31, 1, jobs);
}

}  // namespace

WorkerLab::WorkerLab(const DeviceInfo& device, KernelStore& store, std::size_t jobs,
                     double patience)
    : device_(device.id),
      store_(&store),
      jobs_(jobs),
      patience_(patience),
      screeners_(screeners_for(device, jobs)) {}

// All at once, as a driver takes a while to clean up after each.
WorkerLab::~WorkerLab() {
  for (const Worker& worker : screeners_) worker.kill();
}

Outcome WorkerLab::ask(Worker& worker, const Task& task, Worker::Action action,
                       const Lineup& lineup, Deadline deadline) {
  RunnerSetup setup{device_, task.key.device, task.key.op, task.key.call, &worker == &timer_, "",
                    ""};
  if (task.recipe.foreign) {
    const Outcome reference = store_->provide(task, task.defaults, deadline);
    if (!reference.ok())
      throw std::runtime_error("its default fails to compile: " + reference.detail);
    setup.runtime = store_->runtime(task);
    setup.reference = store_->library(task, task.defaults);
  }
  std::vector<Candidate> candidates;
  for (const auto& [owner, knobs] : lineup) {
    Outcome compiled = store_->provide(*owner, knobs, deadline);
    if (!compiled.ok()) return compiled;
    candidates.push_back({owner->key.variant, to_text(knobs), store_->library(*owner, knobs)});
  }
  return worker.ask(setup, action, candidates, patience_, deadline);
}

std::vector<std::optional<Outcome>> WorkerLab::screen(const Task& task,
                                                      const std::vector<Setting>& candidates,
                                                      Deadline deadline) {
  std::vector<std::optional<Outcome>> outcomes(candidates.size());
  std::vector<std::mutex> busy(screeners_.size());
  in_parallel(candidates.size(), jobs_, [&](std::size_t index, std::size_t thread) {
    try {
      if (deadline.passed()) return;
      store_->provide(task, candidates[index], deadline);
      const std::size_t worker = thread % screeners_.size();
      const std::scoped_lock lock(busy[worker]);
      outcomes[index] = ask(screeners_[worker], task, Worker::Action::check,
                            {{&task, candidates[index]}}, deadline);
    } catch (const OutOfTime&) {
      outcomes[index].reset();
    }
  });
  return outcomes;
}

Outcome WorkerLab::check(const Task& task, const Lineup& lineup, Deadline deadline) {
  return ask(timer_, task, Worker::Action::check, lineup, deadline);
}

Outcome WorkerLab::time(const Task& task, const Lineup& lineup, Deadline deadline) {
  return ask(timer_, task, Worker::Action::time, lineup, deadline);
}

}  // namespace sylvite::tune
