// A folder of compiled candidates, each a shared library named by a hash of all that made it.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "autotune/lab/lab.h"

namespace sylvite::tune {

class KernelStore {
 public:
  // On the measuring machine, a bundle's store must make do with what it holds.
  KernelStore(const std::filesystem::path& folder, bool may_compile);

  // Empty for a kernel that is built into the tuner.
  [[nodiscard]] std::filesystem::path library(const Task& task, const Setting& knobs) const;
  // Halide's runtime, which the candidates of a foreign generator share.
  [[nodiscard]] std::filesystem::path runtime(const Task& task) const;

  // Sees that the library is there, or says why it cannot be. Any thread may call it.
  Outcome provide(const Task& task, const Setting& knobs, Deadline deadline);
  // The hash of the candidate's code, which compiles it unless that has been tried. Empty if it
  // does not compile, and nothing if a bundle lacks it.
  std::optional<std::string> code(const Task& task, const Setting& knobs, Deadline deadline);
  // Whether compiling has been tried, with or without success.
  [[nodiscard]] bool holds(const Task& task, const Setting& knobs) const;

 private:
  Outcome make(const std::filesystem::path& library, std::vector<std::string> generate,
               const std::vector<std::string>& link_options, bool with_facts, Deadline deadline);

  std::filesystem::path folder_;
  bool may_compile_;
  std::mutex mutex_;
  struct Job {
    std::mutex mutex;
    bool attempted = false;
  };
  std::map<std::filesystem::path, Job> jobs_;
};

}  // namespace sylvite::tune
