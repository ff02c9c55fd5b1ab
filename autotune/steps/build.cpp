#include "autotune/steps/build.h"

#include <set>

#include "autotune/lab/kernel_store.h"
#include "autotune/lab/parallel.h"
#include "autotune/lab/process.h"
#include "autotune/records/files.h"
#include "autotune/records/names.h"
#include "autotune/records/plan_file.h"
#include "autotune/records/temporary_folder.h"
#include "autotune/report/progress.h"
#include "runtime/core/error.h"

namespace sylvite::tune {

namespace fs = std::filesystem;

void build_bundle(const fs::path& bundle, Shard shard, std::size_t jobs) {
  const std::vector<Task> tasks = read_plan(bundle);
  KernelStore store(bundle / "kernels", true);
  std::set<fs::path> generators;
  std::set<fs::path> libraries;
  std::vector<Entry> work;
  for (const Task& task : tasks) {
    const Recipe& recipe = task.recipe;
    if (generators.insert(recipe.generator).second) {
      detail::require(digest({read_file(recipe.generator)}) == recipe.generator_hash,
                      recipe.generator, " has changed since the plan was made; plan again");
    }
    const auto add = [&](const Setting& knobs) {
      const fs::path library = store.library(task, knobs);
      if (!library.empty() && libraries.insert(library).second && shard.owns(libraries.size())) {
        work.push_back({&task, knobs});
      }
    };
    add(task.defaults);
    for (const Space::Point point : task.space.points) add(task.space.setting(point));
  }

  Progress progress;
  std::atomic<std::size_t> done{0};
  std::atomic<std::size_t> failed{0};
  in_parallel(work.size(), jobs, [&](std::size_t index, std::size_t /*thread*/) {
    const Outcome outcome = store.provide(*work[index].task, work[index].knobs, Deadline::in(1e9));
    failed += outcome.ok() ? 0 : 1;
    progress.show(detail::concat("compiled ", ++done, " of ", work.size()));
  });

  const TemporaryFolder draft(bundle);
  fs::copy_file(own_executable(), draft.path() / "sylvite-tune");
  fs::rename(draft.path() / "sylvite-tune", bundle / "sylvite-tune");
  progress.say(detail::concat("built ", work.size() - failed, " kernels into ", bundle.string(),
                              "; ", failed.load(), " failed to compile"));
}

}  // namespace sylvite::tune
