#include "apps/io/file.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

namespace sylvite::io {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

void check_errno(bool succeeded, const char* action) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), action);
}

// Holds signals back, so that Ctrl-C cannot leave a temporary file behind.
class SignalsHeld {
 public:
  SignalsHeld() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  SignalsHeld(const SignalsHeld&) = delete;
  SignalsHeld& operator=(const SignalsHeld&) = delete;
  ~SignalsHeld() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

void replace_file(const Path& path, std::initializer_list<std::string_view> parts) {
  const fs::file_status old = fs::status(path);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    throw std::runtime_error("cannot write: it is not a regular file");
  }
  const SignalsHeld held;
  const Path temporary = path.parent_path() / (".sylvite-" + std::to_string(getpid()) + ".tmp");
  File file(std::fopen(temporary.c_str(), "wbx"), std::fclose);
  check_errno(file != nullptr, "cannot write");
  try {
    for (const std::string_view part : parts) {
      if (part.empty()) continue;  // Its data may be null.
      check_errno(std::fwrite(part.data(), 1, part.size(), file.get()) == part.size(),
                  "cannot write");
    }
    check_errno(std::fclose(file.release()) == 0, "cannot write");
    if (fs::exists(old)) fs::permissions(temporary, old.permissions());
    check_errno(std::rename(temporary.c_str(), path.c_str()) == 0, "cannot write");
  } catch (...) {
    unlink(temporary.c_str());
    throw;
  }
}

}  // namespace

MappedFile::MappedFile(const Path& path) {
  if (fs::exists(path) && !fs::is_regular_file(path)) {
    throw std::runtime_error("cannot read: it is not a regular file");
  }
  const File file(std::fopen(path.c_str(), "rb"), std::fclose);
  check_errno(file != nullptr, "cannot read");
  size_ = fs::file_size(path);
  if (size_ == 0) throw std::runtime_error("the file is empty");
  void* data = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, fileno(file.get()), 0);
  check_errno(data != MAP_FAILED, "cannot read");
  mapping_.reset(static_cast<char*>(data), [size = size_](char* start) { munmap(start, size); });
}

void write_file(const Path& path, std::initializer_list<std::string_view> parts) {
  naming(path, [&] { replace_file(fs::weakly_canonical(path), parts); });
}

std::string extension_of(const Path& path) {
  std::string extension = path.extension();
  std::transform(extension.begin(), extension.end(), extension.begin(),
                 [](unsigned char c) { return std::tolower(c); });
  return extension;
}

}  // namespace sylvite::io
