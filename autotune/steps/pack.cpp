#include "autotune/steps/pack.h"

#include <fcntl.h>

#include <iostream>
#include <set>

#include "autotune/lab/candidate_library.h"
#include "autotune/lab/facts.h"
#include "autotune/lab/kernel_store.h"
#include "autotune/lab/parallel.h"
#include "autotune/records/files.h"
#include "autotune/records/open_file.h"
#include "autotune/records/tuning_file.h"
#include "autotune/steps/plan.h"
#include "runtime/check/build_info.h"
#include "runtime/core/error.h"
#include "runtime/packs/pack_file.h"
#include "runtime/packs/pack_index.h"

namespace sylvite::tune {
namespace {

namespace fs = std::filesystem;
using detail::PackRow;

// A record, and how to compile it.
struct Winner {
  Record record;
  Task task;
};

bool is_known_operator(const std::string& name) {
  return std::any_of(operators().begin(), operators().end(),
                     [&](const BuiltOperator& op) { return op.name == name; });
}

Backend backend_named(const std::string& name) {
  for (const BackendTraits& backend : all_backends) {
    if (name == backend.name) return backend.id;
  }
  throw std::runtime_error("there is no back end " + name);
}

// Throws with the reason if this build cannot use the record.
Winner winner_of(Record record) {
  Task task = task_to_compile(record.key);
  record.knobs = completed(record.knobs, task);
  const Backend backend = backend_named(record.key.backend);
  const DeviceInfo smallest{
      "", "", "", {backend, small_device.block_threads, small_device.shared_bytes}};
  detail::require(generator_takes(task, record.knobs, smallest),
                  "its knobs are no longer valid together");
  return {std::move(record), std::move(task)};
}

// The operators of the other records go into `unknown`.
std::vector<Winner> winners_in(const fs::path& folder, std::set<std::string>& unknown) {
  std::set<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == ".json") files.insert(entry);
  }
  std::vector<Winner> winners;
  for (const fs::path& file : files) {
    for (const Record& record : read_tuning_file(file)) {
      if (!is_known_operator(record.key.op)) {
        unknown.insert(record.key.op);
        continue;
      }
      try {
        winners.push_back(winner_of(record));
      } catch (const std::exception& error) {
        std::cerr << record.key.title() << " is left out of the pack: " << error.what() << '\n';
      }
    }
  }
  return winners;
}

class PackBuilder {
 public:
  // `library` is empty if the row has the default's code.
  void add(PackRow row, const std::string& library) {
    const auto known = std::find(parts_.begin(), parts_.end(), library);
    row.part = known - parts_.begin();
    if (known == parts_.end()) parts_.push_back(library);
    rows_.push_back(std::move(row));
  }
  [[nodiscard]] bool empty() const { return rows_.empty(); }
  [[nodiscard]] std::string bytes() const {
    detail::PackFile pack{"tunings", parts_};
    pack.parts.front() = detail::index_text(rows_);
    return encoded(pack);
  }

 private:
  std::vector<PackRow> rows_;
  std::vector<std::string> parts_{""};  // The first stands for the index.
};

void add_winner(PackBuilder& builder, const Winner& winner, const KernelStore& store) {
  const auto& [record, task] = winner;
  const fs::path library = store.library(task, record.knobs);
  const Facts facts =
      library.empty() ? Facts{task.key.default_code, {}} : read_facts(facts_file(library));
  PackRow row;
  row.operator_name = task.key.op;
  row.variant = task.key.variant;
  row.backend = backend_named(task.key.backend);
  row.instruction_set = row.backend == SYLVITE_CPU ? task.key.architecture : "";
  row.default_code = task.key.default_code;
  row.knobs = to_text(record.knobs);
  row.device = task.key.device;
  row.architecture = task.key.architecture;
  row.workload = task.key.workload;
  row.size = task.key.size;
  row.timed_on_other_code = record.code != facts.code || record.key.halide != task.key.halide;
  row.code = facts.code;
  row.needs = facts.needs;
  row.needs_avx512 = uses_avx512(task, record.knobs);
  builder.add(row, library.empty() ? "" : unpacked_library(library));
}

// Operators that were not named to this run keep what the old pack has for them. Returns those that
// it has nothing for.
std::set<std::string> carry_over(PackBuilder& builder, const fs::path& file,
                                 const std::set<std::string>& ops) try {
  std::set<std::string> lacking = ops;
  const detail::PackFile old = detail::read_pack(file, "tunings", "");
  for (const PackRow& row : detail::parse_index(old.parts.front(), old.parts.size())) {
    if (ops.count(row.operator_name) == 0) continue;
    builder.add(row, row.part == 0 ? "" : old.parts[row.part]);
    lacking.erase(row.operator_name);
  }
  return lacking;
} catch (const Error&) {
  return ops;
}

// Whoever can change a pack can run code as the user who loads it.
void replace_pack(const fs::path& file, const std::string& bytes) {
  replace_file(file, bytes, fs::perms::group_write | fs::perms::others_write);
}

}  // namespace

bool write_tuning_pack(const fs::path& folder, std::size_t jobs) {
  const OpenFile locked(folder, O_RDONLY);
  locked.lock(true);
  std::set<std::string> unknown;
  const std::vector<Winner> winners = winners_in(folder, unknown);

  KernelStore store(folder / "kernels", true);
  in_parallel(winners.size(), jobs, [&](std::size_t index, std::size_t /*thread*/) {
    const auto& [record, task] = winners[index];
    if (!store.holds(task, record.knobs)) require_generator(task);
    const Outcome outcome = store.provide(task, record.knobs, Deadline::in(1e9));
    detail::require(outcome.ok(), record.key.title(), " does not compile: ", outcome.detail);
  });

  const fs::path file = folder / detail::tuning_pack_name;
  PackBuilder builder;
  for (const Winner& winner : winners) add_winner(builder, winner, store);
  for (const std::string& op : carry_over(builder, file, unknown)) {
    std::cerr << op
              << " is left out of the pack; if it is your own operator, give its pack to --op\n";
  }
  if (builder.empty() && !fs::exists(file)) return false;
  replace_pack(file, builder.bytes());
  std::cout << "wrote " << file.string() << '\n';
  return true;
}

void write_operator_pack(const fs::path& library, const fs::path& pack) {
  replace_pack(pack, encoded(detail::PackFile{"operator", {read_file(library)}}));
}

}  // namespace sylvite::tune
