// Files that are never half-written, and names made from content.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace sylvite::tune {

std::string read_file(const std::filesystem::path& file);
// Readers see the old content or the new, whatever happens to this process.
void replace_file(const std::filesystem::path& file, const std::string& content);

std::filesystem::path own_executable();

// 16 hex digits that are the same on every machine.
std::string digest(const std::vector<std::string>& parts);
// Lower-case letters, digits and single dashes.
std::string slug(const std::string& text);

// Removed with its content.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const std::filesystem::path& parent);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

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
