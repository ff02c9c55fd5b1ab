#include "autotune/records/pruning.h"

#include <algorithm>

#include "runtime/core/catalog.h"

namespace sylvite::tune {

namespace {

bool could_stand_in(const Key& tuning, const Key& other) {
  return tuning.variant == other.variant && tuning.backend == other.backend &&
         (tuning.device == other.device || tuning.architecture == other.architecture);
}

bool is_retired(const Key& key) {
  const auto& retired = detail::retired_variants();
  return std::find(retired.begin(), retired.end(), key.variant) != retired.end();
}

}  // namespace

void prune(TuningFiles& files, double least_speedup,
           const std::function<bool(const Record&)>& chosen) {
  std::vector<Key> tunings;
  for (auto& [file, records] : files) {
    for (Record& record : records) {
      const bool gains = record.speedup() >= least_speedup && !is_retired(record.key);
      if (chosen(record) && !gains) record.revert_to_default();
      if (!record.is_default()) tunings.push_back(record.key);
    }
  }
  const auto needless = [&](const Record& record) {
    return chosen(record) && record.is_default() &&
           std::none_of(tunings.begin(), tunings.end(),
                        [&](const Key& tuning) { return could_stand_in(tuning, record.key); });
  };
  for (auto& [file, records] : files) {
    records.erase(std::remove_if(records.begin(), records.end(), needless), records.end());
  }
}

}  // namespace sylvite::tune
