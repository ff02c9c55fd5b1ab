// The text form of specs and knobs, "name:value,name:value", shared by the generators, the
// runtime and the tuner. No Halide include.
#pragma once

#include <algorithm>
#include <charconv>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace sylvite {

using Assignments = std::map<std::string, std::string>;

inline Assignments parse_assignments(const std::string& text) {
  Assignments values;
  std::istringstream items(text);
  for (std::string item; std::getline(items, item, ',');) {
    const std::size_t colon = item.find(':');
    if (colon == std::string::npos) throw std::invalid_argument("'" + item + "' is not name:value");
    values[item.substr(0, colon)] = item.substr(colon + 1);
  }
  return values;
}

inline int parse_integer(const std::string& name, const std::string& text) {
  int value = 0;
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value);
  if (result.ec != std::errc{} || result.ptr != end) {
    throw std::invalid_argument(name + " must be an integer, not '" + text + "'");
  }
  return value;
}

// A Spec names each of its members to this, in `void declare(SpecFields&)`. A member that the
// text leaves out keeps its value.
class SpecFields {
 public:
  void operator()(const std::string& name, int& member) {
    if (auto given = values_.extract(name)) member = parse_integer(name, given.mapped());
  }
  void operator()(const std::string& name, bool& member) { (*this)(name, member, {"no", "yes"}); }

  // `words` names the enumerators, in order.
  template <class Enum>
  void operator()(const std::string& name, Enum& member, const std::vector<std::string>& words) {
    auto given = values_.extract(name);
    if (!given) return;
    const auto word = std::find(words.begin(), words.end(), given.mapped());
    if (word == words.end()) throw std::invalid_argument(name + " cannot be " + given.mapped());
    member = static_cast<Enum>(word - words.begin());
  }

  template <class Spec>
  static Spec parse(const std::string& text) {
    SpecFields fields;
    fields.values_ = parse_assignments(text);
    Spec spec;
    spec.declare(fields);
    if (!fields.values_.empty()) {
      throw std::invalid_argument("the spec has no field " + fields.values_.begin()->first);
    }
    return spec;
  }

 private:
  Assignments values_;
};

}  // namespace sylvite
