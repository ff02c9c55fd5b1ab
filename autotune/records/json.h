// What the tuner's file formats share. Include it only where JSON is read or written.
#pragma once

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

#include "autotune/task.h"

namespace sylvite::tune {

// Keys stay in the order written, for people who read the files.
using Json = nlohmann::ordered_json;

// Of every format that the tuner writes.
inline constexpr int format_version = 1;

// A crash's last words need not be UTF-8.
template <class AnyJson>
std::string dump(const AnyJson& json, int indent = -1) {
  return json.dump(indent, ' ', false, AnyJson::error_handler_t::replace);
}

void check_version(const Json& document);

// Runs `read`, and says of anything that it throws that `source` is at fault.
template <class Read>
auto reading(const std::string& source, const Read& read) {
  try {
    return read();
  } catch (const Json::exception& error) {
    const std::string message = error.what();  // "[json.exception.name] message"
    throw std::runtime_error(source + " is damaged: " + message.substr(message.find(' ') + 1));
  } catch (const std::exception& error) {
    throw std::runtime_error(source + ": " + error.what());
  }
}

// Knob values are text to the tuner, and numbers and booleans in JSON where they can be.
Json value_to_json(const std::string& value);
std::string value_from_json(const Json& value);
Json knobs_to_json(const Setting& knobs);
Setting knobs_from_json(const Json& knobs);
Json axes_to_json(const std::vector<Axis>& axes);
std::vector<Axis> axes_from_json(const Json& axes);

Json key_to_json(const Key& key);
Key key_from_json(const Json& json);

}  // namespace sylvite::tune
