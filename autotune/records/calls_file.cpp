#include "autotune/records/calls_file.h"

#include "autotune/records/files.h"
#include "autotune/records/json.h"

namespace sylvite::tune {

constexpr int calls_version = 1;

std::vector<RecordedCall> read_calls(const std::filesystem::path& file) {
  const std::string content = read_file(file);
  return reading(file, [&] {
    const Json json = Json::parse(content);
    const Field document(json);
    check_version(document, calls_version);
    std::vector<RecordedCall> calls;
    for (const Field& call : document.at("calls").items()) {
      const Field seconds = call.at("seconds");
      seconds.must_be(seconds.number() >= 0, "0 or more");
      calls.push_back({call.at("operator").text(), call.at("workload").text(),
                       call.at("variants").texts(), seconds.number()});
    }
    return calls;
  });
}

void write_gains(const std::filesystem::path& file, const std::vector<RecordedCall>& calls) {
  Json document{{"version", calls_version}, {"gains", Json::array()}};
  for (const RecordedCall& call : calls) {
    document["gains"].push_back(call.gain ? Json(*call.gain) : Json());
  }
  replace_file(file, dump(document) + '\n');
}

}  // namespace sylvite::tune
