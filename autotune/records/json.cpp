#include "autotune/records/json.h"

namespace sylvite::tune {

void check_version(const Json& document) {
  const int version = document.at("version");
  if (version != format_version) {
    throw std::runtime_error("it has version " + std::to_string(version) +
                             ", and this sylvite reads up to " + std::to_string(format_version));
  }
}

Json value_to_json(const std::string& value) {
  Json parsed = Json::parse(value, nullptr, false);
  if ((parsed.is_number() || parsed.is_boolean()) && parsed.dump() == value) return parsed;
  return value;
}

std::string value_from_json(const Json& value) {
  return value.is_number() || value.is_boolean() ? value.dump() : value.get<std::string>();
}

Json knobs_to_json(const Setting& knobs) {
  Json json = Json::object();
  for (const auto& [name, value] : knobs) json[name] = value_to_json(value);
  return json;
}

Setting knobs_from_json(const Json& knobs) {
  Setting setting;
  for (const auto& [name, value] : knobs.get_ref<const Json::object_t&>()) {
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

std::vector<Axis> axes_from_json(const Json& axes) {
  std::vector<Axis> read;
  for (const auto& [name, values] : axes.get_ref<const Json::object_t&>()) {
    if (!values.is_array()) throw std::runtime_error("knob " + name + " needs a list of values");
    if (values.empty()) throw std::runtime_error("knob " + name + " has no values");
    std::vector<std::string>& known = read.emplace_back(Axis{name, {}}).values;
    for (const Json& value : values) {
      const std::string text = value_from_json(value);
      if (std::find(known.begin(), known.end(), text) == known.end()) known.push_back(text);
    }
  }
  return read;
}

Json key_to_json(const Key& key) {
  return {{"operator", key.op},     {"variant", key.variant},
          {"device", key.device},   {"architecture", key.architecture},
          {"backend", key.backend}, {"workload", key.workload},
          {"call", key.call},       {"size", key.size},
          {"halide", key.halide},   {"sources", key.sources}};
}

Key key_from_json(const Json& json) {
  return {json.at("device"),  json.at("architecture"), json.at("backend"), json.at("operator"),
          json.at("variant"), json.at("workload"),     json.at("call"),    json.at("size"),
          json.at("halide"),  json.at("sources")};
}

}  // namespace sylvite::tune
