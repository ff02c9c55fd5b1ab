// The Lab that runs on a device. Many workers screen candidates at once, which is to check them at
// small sizes. Then one worker, alone on the device, times them.
#pragma once

#include <algorithm>
#include <vector>

#include "autotune/lab/kernel_store.h"
#include "autotune/lab/lab.h"
#include "autotune/lab/worker.h"

namespace sylvite::tune {

// At most `jobs`. Each worker's context and buffers get 2 GiB of the device's memory.
inline std::size_t workers_that_fit(const DeviceInfo& device, std::size_t jobs) {
  return std::clamp<std::size_t>(device.memory_bytes >> 31, 1, jobs);
}

class WorkerLab : public Lab {
 public:
  // With `check_screens`, `check` covers the awkward sizes too, so one worker does everything.
  WorkerLab(const DeviceInfo& device, KernelStore& store, std::size_t jobs, double patience,
            bool check_screens = false);
  ~WorkerLab() override { stop(); }

  // Kills the workers without waiting for them. A driver takes a while to clean up after each.
  void stop() const;

  std::vector<std::optional<Outcome>> screen(const Task& task,
                                             const std::vector<Setting>& candidates,
                                             Deadline deadline) override;
  std::vector<std::optional<std::string>> codes(const Task& task,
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
  bool check_screens_;
  // Screening also leaves each kernel in the driver's cache, so the timer need not compile it.
  std::vector<Worker> screeners_;
  Worker timer_;
};

}  // namespace sylvite::tune
