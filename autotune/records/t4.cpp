#include "autotune/records/t4.h"

#include "autotune/records/json.h"
#include "autotune/search/statistics.h"

namespace sylvite::tune {
namespace {

const char* invalidity(Status status) {
  switch (status) {
    case Status::ok: return "correct";
    case Status::compile: return "compile";
    case Status::hang: return "timeout";
    case Status::wrong: return "correctness";
    case Status::limits: return "constraints";
    default: return "runtime";
  }
}

}  // namespace

std::string to_t4(const History& history) {
  Json results = Json::array();
  for (const Trial& trial : history.trials) {
    const bool ok = trial.status == Status::ok;
    Json runtimes = Json::array();
    for (const double sample : trial.samples) runtimes.push_back(sample / 1e3);
    Json measurements = Json::array();
    if (ok) {
      measurements.push_back(
          {{"name", "time"}, {"value", median(trial.samples) / 1e3}, {"unit", "ms"}});
    }
    results.push_back({{"configuration", knobs_to_json(trial.knobs)},
                       {"times", {{"runtimes", runtimes}}},
                       {"invalidity", invalidity(trial.status)},
                       {"correctness", ok ? 1 : 0},
                       {"measurements", measurements},
                       {"objectives", {"time"}}});
  }
  Json metadata = key_to_json(history.key);
  metadata["timeunit"] = "milliseconds";
  return dump(Json{{"schema_version", "1.0.0"}, {"metadata", metadata}, {"results", results}}) +
         '\n';
}

}  // namespace sylvite::tune
