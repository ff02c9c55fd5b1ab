#include "autotune/records/json.h"

#include <algorithm>

namespace sylvite::tune {

namespace {

std::string value_from_json(const Field& value) {
  const Json& json = value.json();
  value.must_be(json.is_primitive() && !json.is_null(), "a number, text, true or false");
  return json.is_string() ? value.text() : json.dump();
}

}  // namespace

void check_version(const Field& document, int newest) {
  const std::int64_t version = document.at("version").whole_number();
  if (version < 1 || version > newest) {
    throw std::runtime_error("it has version " + std::to_string(version) +
                             ", and this sylvite reads up to " + std::to_string(newest));
  }
}

Json value_to_json(const std::string& value) {
  Json parsed = Json::parse(value, nullptr, false);
  if ((parsed.is_number() || parsed.is_boolean()) && parsed.dump() == value) return parsed;
  return value;
}

Json knobs_to_json(const Setting& knobs) {
  Json json = Json::object();
  for (const auto& [name, value] : knobs) json[name] = value_to_json(value);
  return json;
}

Setting knobs_from_json(const Field& knobs) {
  Setting setting;
  for (const auto& [name, value] : knobs.members()) {
    setting[name] = value_from_json(value);
  }
  return setting;
}

Json axes_to_json(const std::vector<Axis>& axes) {
  Json json = Json::object();
  for (const Axis& axis : axes) {
    for (const std::string& value : axis.values) json[axis.name].push_back(value_to_json(value));
  }
  return json;
}

std::vector<Axis> axes_from_json(const Field& axes) {
  std::vector<Axis> read;
  for (const auto& [name, values] : axes.members()) {
    if (values.items().empty()) throw std::runtime_error("knob " + name + " has no values");
    std::vector<std::string>& known = read.emplace_back(Axis{name, {}}).values;
    for (const Field& value : values.items()) {
      const std::string text = value_from_json(value);
      if (std::find(known.begin(), known.end(), text) == known.end()) known.push_back(text);
    }
  }
  return read;
}

Json key_to_json(const Key& key) {
  Json json{{"operator", key.op},     {"variant", key.variant},
            {"device", key.device},   {"architecture", key.architecture},
            {"backend", key.backend}, {"workload", key.workload},
            {"call", key.call},       {"size", key.size},
            {"halide", key.halide}};
  if (!key.default_code.empty()) json["default_code"] = key.default_code;
  if (!key.sources.empty()) json["sources"] = key.sources;
  return json;
}

Key key_from_json(const Field& fields) {
  const auto text = [&](const char* key) { return fields.at(key).text(); };
  return {text("device"),
          text("architecture"),
          text("backend"),
          text("operator"),
          text("variant"),
          text("workload"),
          text("call"),
          fields.at("size").number(),
          text("halide"),
          fields.text_or_empty("default_code"),
          fields.text_or_empty("sources")};
}

}  // namespace sylvite::tune
