#include "autotune/lab/worker_lab.h"

#include "autotune/lab/parallel.h"
#include "runtime/check/build_info.h"

namespace sylvite::tune {

WorkerLab::WorkerLab(const DeviceInfo& device, KernelStore& store, std::size_t jobs,
                     double patience, bool check_screens)
    : device_(device.id),
      store_(&store),
      jobs_(jobs),
      patience_(patience),
      check_screens_(check_screens),
      screeners_(workers_that_fit(device, jobs)) {}

void WorkerLab::stop() const {
  for (const Worker& worker : screeners_) worker.kill();
  timer_.kill();
}

Outcome WorkerLab::ask(Worker& worker, const Task& task, Worker::Action action,
                       const Lineup& lineup, Deadline deadline) {
  const bool timed = &worker == &timer_;
  RunnerSetup setup{device_, task.key.device,          task.key.op, task.key.call,
                    timed,   !timed || check_screens_, "",          ""};
  if (task.recipe.foreign) {
    const Outcome reference = store_->provide(task, task.defaults, deadline);
    if (!reference.ok())
      throw std::runtime_error("its default fails to compile: " + reference.detail);
    setup.runtime = store_->runtime(task);
    setup.reference = store_->library(task, task.defaults);
  } else if (const BuiltOperator& op = operator_named(task.key.op); !op.pack.empty()) {
    setup.op = op.pack;
  }
  std::vector<Candidate> candidates;
  for (const auto& [owner, knobs] : lineup) {
    Outcome compiled = store_->provide(*owner, knobs, deadline);
    if (!compiled.ok()) return compiled;
    const auto built = owner->built_in.find(compiled_knobs(*owner, knobs));
    candidates.push_back({owner->key.variant, to_text(knobs), store_->library(*owner, knobs),
                          built == owner->built_in.end() ? "" : built->second.knobs,
                          uses_avx512(*owner, knobs)});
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

std::vector<std::optional<std::string>> WorkerLab::codes(const Task& task,
                                                         const std::vector<Setting>& candidates,
                                                         Deadline deadline) {
  std::vector<std::optional<std::string>> hashes(candidates.size());
  in_parallel(candidates.size(), jobs_, [&](std::size_t index, std::size_t /*thread*/) {
    try {
      if (deadline.passed() && !task.recipe.foreign && !store_->holds(task, candidates[index]))
        return;
      hashes[index] = store_->code(task, candidates[index], deadline);
    } catch (const OutOfTime&) {
      hashes[index].reset();
    }
  });
  return hashes;
}

Outcome WorkerLab::check(const Task& task, const Lineup& lineup, Deadline deadline) {
  return ask(timer_, task, Worker::Action::check, lineup, deadline);
}

Outcome WorkerLab::time(const Task& task, const Lineup& lineup, Deadline deadline) {
  return ask(timer_, task, Worker::Action::time, lineup, deadline);
}

}  // namespace sylvite::tune
