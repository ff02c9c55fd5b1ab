#include "autotune/records/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cctype>
#include <cstdint>
#include <fstream>
#include <iomanip>
#include <sstream>

namespace sylvite::tune {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to(const char* action, const fs::path& file) {
  throw std::system_error(errno, std::generic_category(),
                          std::string("cannot ") + action + " " + file.string());
}

}  // namespace

std::string read_file(const fs::path& file) {
  const std::ifstream in(file, std::ios::binary);
  if (!in) fail_to("read", file);
  std::ostringstream content;
  content << in.rdbuf();
  return content.str();
}

void replace_file(const fs::path& file, const std::string& content) {
  const TemporaryFolder beside(fs::absolute(file).parent_path());
  const OpenFile draft(beside.path() / "draft", O_WRONLY | O_CREAT);
  draft.write(content);
  draft.sync();
  fs::rename(beside.path() / "draft", file);
}

fs::path own_executable() { return fs::read_symlink("/proc/self/exe"); }

// FNV-1a, as std::hash may differ between the machine that builds and the one that measures.
std::string digest(const std::vector<std::string>& parts) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const std::string& part : parts) {
    for (const unsigned char byte : part + '\0') hash = (hash ^ byte) * 0x100000001B3;
  }
  std::ostringstream text;
  text << std::hex << std::setw(16) << std::setfill('0') << hash;
  return text.str();
}

std::string slug(const std::string& text) {
  std::string name;
  for (const unsigned char letter : text) {
    if (std::isalnum(letter) != 0) {
      name += static_cast<char>(std::tolower(letter));
    } else if (!name.empty() && name.back() != '-') {
      name += '-';
    }
  }
  return name.erase(name.find_last_not_of('-') + 1);
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  std::string name = parent / ".partial-XXXXXX";
  if (!mkdtemp(name.data())) fail_to("write in", parent);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

OpenFile::OpenFile(fs::path file, int flags)
    : file_(std::move(file)), descriptor_(open(file_.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail_to("open", file_);
}

OpenFile::~OpenFile() { close(descriptor_); }

void OpenFile::write(const std::string& bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = ::write(descriptor_, &bytes[done], bytes.size() - done);
    if (count < 0) fail_to("write", file_);
    done += count;
  }
}

void OpenFile::sync() const {
  if (fsync(descriptor_) != 0) fail_to("write", file_);
}

// Some cluster file systems have no locks; that is no reason to stop.
bool OpenFile::lock(bool wait) const {
  return flock(descriptor_, wait ? LOCK_EX : LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

}  // namespace sylvite::tune
