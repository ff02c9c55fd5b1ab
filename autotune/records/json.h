// What the tuner's file formats share. Include it only where JSON is read or written.
#pragma once

#include <string>

#include "autotune/records/field.h"
#include "autotune/task.h"

namespace sylvite::tune {

// Of the tuning files, logs and plans that the tuner writes. It reads every earlier version too.
inline constexpr int format_version = 2;

// Replaces bytes that are not UTF-8, which the output of a crashed process may have.
template <class AnyJson>
std::string dump(const AnyJson& json, int indent = -1) {
  return json.dump(indent, ' ', false, AnyJson::error_handler_t::replace);
}

void check_version(const Field& document, int newest = format_version);

// Runs `read`, and says of anything that it throws that `source` is at fault.
template <class Read>
auto reading(const std::string& source, const Read& read) {
  try {
    return read();
  } catch (const Json::exception& error) {
    const std::string message = error.what();  // "[json.exception.name] message"
    throw std::runtime_error(source + " is damaged: " + message.substr(message.find(' ') + 1));
  } catch (const BadField& error) {
    throw std::runtime_error(source + " is damaged: " + error.what());
  } catch (const std::exception& error) {
    throw std::runtime_error(source + ": " + error.what());
  }
}

// Knob values are text to the tuner, and numbers and booleans in JSON where they can be.
Json value_to_json(const std::string& value);
Json knobs_to_json(const Setting& knobs);
Setting knobs_from_json(const Field& knobs);
Json axes_to_json(const std::vector<Axis>& axes);
std::vector<Axis> axes_from_json(const Field& axes);

Json key_to_json(const Key& key);
Key key_from_json(const Field& fields);

}  // namespace sylvite::tune
