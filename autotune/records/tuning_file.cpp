#include "autotune/records/tuning_file.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "autotune/records/files.h"
#include "autotune/records/json.h"
#include "autotune/records/names.h"

namespace sylvite::tune {

std::filesystem::path tuning_file_for(const std::filesystem::path& folder,
                                      const std::string& device) {
  // A name with no ASCII letter or digit has an empty slug.
  const std::string name = slug(device);
  return folder / ((name.empty() ? "device-" + digest({device}) : name) + ".json");
}

std::vector<Record> read_tuning_file(const std::filesystem::path& file) {
  if (!std::filesystem::exists(file)) return {};
  const std::string content = read_file(file);
  return reading(file, [&] {
    const Json json = Json::parse(content);
    const Field document(json);
    check_version(document);
    std::vector<Record> records;
    for (const Field& record : document.at("records").items()) {
      records.push_back({key_from_json(record), knobs_from_json(record.at("knobs")),
                         knobs_from_json(record.at("default_knobs")),
                         record.at("microseconds").number(),
                         record.at("default_microseconds").number(), record.text_or_empty("code")});
      if (const auto retimed = record.find("retimed"))
        records.back().retimed = retimed->whole_number();
    }
    return records;
  });
}

void write_tuning_file(const std::filesystem::path& file, std::vector<Record> records) {
  const auto order = [](const Key& key) {
    return std::tie(key.op, key.backend, key.workload, key.variant);
  };
  std::stable_sort(records.begin(), records.end(),
                   [&](const Record& a, const Record& b) { return order(a.key) < order(b.key); });
  // To the nearest 0.01, so that rewriting a record does not change it, and never to zero.
  const auto rounded = [](double time) { return std::max(1.0, std::round(time * 100)) / 100; };
  Json document{{"version", format_version}, {"records", Json::array()}};
  for (const Record& record : records) {
    Json json = key_to_json(record.key);
    if (!record.code.empty()) json["code"] = record.code;
    json["knobs"] = knobs_to_json(record.knobs);
    json["default_knobs"] = knobs_to_json(record.default_knobs);
    json["microseconds"] = rounded(record.microseconds);
    json["default_microseconds"] = rounded(record.default_microseconds);
    if (record.retimed != 0) json["retimed"] = record.retimed;
    document["records"].push_back(json);
  }
  replace_file(file, dump(document, 2) + '\n');
}

}  // namespace sylvite::tune
