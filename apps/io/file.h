// Whole files in and out. Every failure in apps/io is an exception that names the file.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

namespace sylvite::io {

using Path = std::filesystem::path;

// Runs `body`, and puts the file's name before the message of anything that it throws.
template <class Body>
auto naming(const Path& path, const Body& body) {
  try {
    return body();
  } catch (const std::bad_alloc&) {
    throw std::runtime_error(path.string() + ": out of memory");
  } catch (const std::exception& error) {
    throw std::runtime_error(path.string() + ": " + error.what());
  }
}

// A file's bytes, mapped, so that a header can be refused without reading the rest.
class MappedFile {
 public:
  explicit MappedFile(const Path& path);
  [[nodiscard]] std::string_view bytes() const { return {mapping_.get(), size_}; }

 private:
  std::shared_ptr<char> mapping_;
  std::size_t size_ = 0;
};

// The file appears whole or not at all, and an older one stays until then.
void write_file(const Path& path, std::initializer_list<std::string_view> parts);

// In lower case, with its dot.
std::string extension_of(const Path& path);

inline bool starts_with(std::string_view bytes, std::string_view prefix) {
  return bytes.substr(0, prefix.size()) == prefix;
}

}  // namespace sylvite::io
