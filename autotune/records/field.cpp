#include "autotune/records/field.h"

#include <cmath>

namespace sylvite::tune {

void Field::must_be(bool holds, const char* what) const {
  if (holds) return;
  std::string found = value_->is_array() ? "a list" : "an object";
  if (value_->is_primitive()) found = (value_->is_string() ? "the text " : "") + value_->dump();
  throw BadField((path_.empty() ? "it" : "'" + path_ + "'") + " must be " + what + ", not " +
                 found);
}

std::string Field::path_to(const std::string& key) const {
  return path_.empty() ? key : path_ + '.' + key;
}

std::optional<Field> Field::find(const std::string& key) const {
  must_be(value_->is_object(), "an object");
  const auto found = value_->find(key);
  if (found == value_->end()) return std::nullopt;
  return Field(*found, path_to(key));
}

Field Field::at(const std::string& key) const {
  const std::optional<Field> found = find(key);
  if (!found) throw BadField("'" + path_to(key) + "' is missing");
  return *found;
}

std::vector<std::pair<std::string, Field>> Field::members() const {
  must_be(value_->is_object(), "an object");
  std::vector<std::pair<std::string, Field>> all;
  for (const auto& [key, value] : value_->get_ref<const Json::object_t&>()) {
    all.emplace_back(key, Field(value, path_to(key)));
  }
  return all;
}

std::vector<Field> Field::items() const {
  must_be(value_->is_array(), "a list");
  std::vector<Field> all;
  for (const Json& item : *value_) {
    all.emplace_back(item, path_ + '[' + std::to_string(all.size()) + ']');
  }
  return all;
}

std::string Field::text() const {
  must_be(value_->is_string(), "text");
  return *value_;
}

std::string Field::text_or_empty(const std::string& key) const {
  const std::optional<Field> found = find(key);
  return found ? found->text() : "";
}

std::vector<std::string> Field::texts() const {
  std::vector<std::string> all;
  for (const Field& item : items()) all.push_back(item.text());
  return all;
}

double Field::number() const {
  must_be(value_->is_number(), "a number");
  return *value_;
}

std::int64_t Field::whole_number() const {
  constexpr double exact_limit = 0x1p53;
  const double value = value_->is_number() ? number() : NAN;
  must_be(value == std::trunc(value) && std::abs(value) <= exact_limit, "a whole number");
  return static_cast<std::int64_t>(value);
}

bool Field::flag() const {
  must_be(value_->is_boolean(), "true or false");
  return *value_;
}

}  // namespace sylvite::tune
