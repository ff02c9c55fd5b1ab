#pragma once

#include <regex.h>

#include <stdexcept>
#include <string>

namespace sylvite::checker {

// A POSIX extended regular expression, which may match anywhere in a name. std::regex would add
// seconds of compiling to each file that uses it.
class NamePattern {
 public:
  explicit NamePattern(const std::string& pattern) {
    if (regcomp(&compiled_, pattern.empty() ? "^" : pattern.c_str(), REG_EXTENDED | REG_NOSUB) !=
        0) {
      throw std::invalid_argument("'" + pattern + "' is not a regular expression");
    }
  }
  NamePattern(const NamePattern&) = delete;
  NamePattern& operator=(const NamePattern&) = delete;
  ~NamePattern() { regfree(&compiled_); }

  [[nodiscard]] bool matches(const std::string& name) const {
    return regexec(&compiled_, name.c_str(), 0, nullptr, 0) == 0;
  }

 private:
  regex_t compiled_{};
};

}  // namespace sylvite::checker
