#pragma once

#include <filesystem>
#include <string>

namespace sylvite::tune {

// A descriptor whose failures name the file.
class OpenFile {
 public:
  OpenFile(std::filesystem::path file, int flags);
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile();

  void write(const std::string& bytes) const;
  void sync() const;
  // Held until it is closed. False if another process has it and `wait` is not set.
  bool lock(bool wait) const;  // NOLINT(modernize-use-nodiscard): with `wait` it is always true.

 private:
  std::filesystem::path file_;
  int descriptor_;
};

}  // namespace sylvite::tune
