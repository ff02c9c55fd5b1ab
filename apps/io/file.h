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

// The bytes of a file or a pipe. A file is mapped, so that its header can be refused without
// reading the rest.
class InputFile {
 public:
  explicit InputFile(const Path& path);
  [[nodiscard]] std::string_view bytes() const {
    return mapping_ ? std::string_view(mapping_.get(), mapped_size_) : std::string_view(piped_);
  }

 private:
  std::shared_ptr<char> mapping_;
  std::size_t mapped_size_ = 0;
  std::string piped_;
};

// The file appears whole or not at all, and an older one stays until then.
void write_file(const Path& path, std::initializer_list<std::string_view> parts);

// Throws what write_file would if the file is read-only or not a regular file, or if its folder is
// read-only or missing.
void check_replaceable(const Path& path);

// The absolute path with its links followed, so that two names of one file compare equal. A link
// that cannot be followed, such as a loop or /dev/stdin on a pipe, stays as it is.
Path resolved(const Path& path);

// In lower case, with its dot.
std::string extension_of(const Path& path);

inline bool starts_with(std::string_view bytes, std::string_view prefix) {
  return bytes.substr(0, prefix.size()) == prefix;
}

}  // namespace sylvite::io
