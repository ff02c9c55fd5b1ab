#include "apps/io/file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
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

std::string read_pipe(std::FILE* pipe) {
  // The largest array, with room for its header. A pipe may have no end.
  constexpr std::size_t max_bytes = (std::size_t{1} << 32) + (1 << 20);
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (std::feof(pipe) == 0) {
    const std::size_t count = std::fread(block.data(), 1, block.size(), pipe);
    check_errno(std::ferror(pipe) == 0, "cannot read");
    if (bytes.size() + count > max_bytes) {
      throw std::runtime_error("the pipe's data is over the limit of 4 GiB");
    }
    bytes.append(block.data(), count);
  }
  return bytes;
}

bool may_write(const Path& path) {
  return faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0;
}

}  // namespace

InputFile::InputFile(const Path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) throw std::system_error(error, "cannot read");
  if (!fs::is_regular_file(status) && !fs::is_fifo(status)) {
    throw std::runtime_error("cannot read: it is not a regular file or a pipe");
  }
  const File file(std::fopen(path.c_str(), "rb"), std::fclose);
  check_errno(file != nullptr, "cannot read");
  if (fs::is_fifo(status)) {
    piped_ = read_pipe(file.get());
    if (piped_.empty()) throw std::runtime_error("the pipe is empty");
    return;
  }
  mapped_size_ = fs::file_size(path);
  if (mapped_size_ == 0) throw std::runtime_error("the file is empty");
  void* data = mmap(nullptr, mapped_size_, PROT_READ, MAP_PRIVATE, fileno(file.get()), 0);
  check_errno(data != MAP_FAILED, "cannot read");
  mapping_.reset(static_cast<char*>(data),
                 [size = mapped_size_](char* start) { munmap(start, size); });
}

void write_file(const Path& path, std::initializer_list<std::string_view> parts) {
  check_replaceable(path);
  naming(path, [&] { replace_file(resolved(path), parts); });
}

void check_replaceable(const Path& path) {
  naming(path, [&] {
    std::error_code error;
    const fs::file_status old = fs::status(path, error);
    if (!fs::status_known(old)) throw std::system_error(error, "cannot write");
    if (fs::exists(old) && !fs::is_regular_file(old)) {
      throw std::runtime_error("cannot write: it is not a regular file");
    }
    // Renaming over a file needs no permission on the file itself, so ask for that here.
    check_errno(!fs::exists(old) || may_write(path), "cannot write");
    // The dot makes this fail if the parent is a file.
    check_errno(may_write(resolved(path).parent_path() / "."), "cannot write");
  });
}

Path resolved(const Path& path) {
  std::error_code error;
  const Path absolute = fs::absolute(path, error);
  const Path canonical = fs::weakly_canonical(absolute, error);
  return error ? absolute : canonical;
}

std::string extension_of(const Path& path) {
  std::string extension = path.extension();
  std::transform(extension.begin(), extension.end(), extension.begin(),
                 [](unsigned char c) { return std::tolower(c); });
  return extension;
}

}  // namespace sylvite::io
