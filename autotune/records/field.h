// Reads JSON with its types checked, so that an error can name the key at fault.
#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace sylvite::tune {

// Keys stay in the order written, for people who read the files.
using Json = nlohmann::ordered_json;

// A key is missing, or its value is of the wrong kind.
struct BadField : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A value in a document, and the path to it, such as records[3].size. The document must outlive it.
// Every accessor throws BadField if the value is not what it expects.
class Field {
 public:
  explicit Field(const Json& value, std::string path = "")
      : value_(&value), path_(std::move(path)) {}

  [[nodiscard]] Field at(const std::string& key) const;
  [[nodiscard]] std::optional<Field> find(const std::string& key) const;
  [[nodiscard]] std::vector<std::pair<std::string, Field>> members() const;
  [[nodiscard]] std::vector<Field> items() const;

  [[nodiscard]] std::string text() const;
  // The text at a key that may be absent.
  [[nodiscard]] std::string text_or_empty(const std::string& key) const;
  [[nodiscard]] std::vector<std::string> texts() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] std::int64_t whole_number() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] const Json& json() const { return *value_; }

  // Unless `holds`, throws "'PATH' must be WHAT, not VALUE".
  void must_be(bool holds, const char* what) const;

 private:
  [[nodiscard]] std::string path_to(const std::string& key) const;

  const Json* value_;
  std::string path_;
};

}  // namespace sylvite::tune
