// The real lab: many workers screen candidates at once; then one, alone on the device, times them.
#pragma once

#include <vector>

#include "autotune/lab/kernel_store.h"
#include "autotune/lab/lab.h"
#include "autotune/lab/worker.h"

namespace sylvite::tune {

class WorkerLab : public Lab {
 public:
  WorkerLab(const DeviceInfo& device, KernelStore& store, std::size_t jobs, double patience);
  ~WorkerLab() override;

  std::vector<std::optional<Outcome>> screen(const Task& task,
                                             const std::vector<Setting>& candidates,
                                             Deadline deadline) override;
  Outcome check(const Task& task, const Lineup& lineup, Deadline deadline) override;
  Outcome time(const Task& task, const Lineup& lineup, Deadline deadline) override;

 private:
  Outcome ask(Worker& worker, const Task& task, Worker::Action action, const Lineup& lineup,
              Deadline deadline);

  std::string device_;
  KernelStore* store_;
  std::size_t jobs_;
  double patience_;
  // Screening also leaves each kernel in the driver's cache, so the timer need not compile it.
  std::vector<Worker> screeners_;
  Worker timer_;
};

}  // namespace sylvite::tune
