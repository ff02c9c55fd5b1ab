#include "autotune/records/open_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "autotune/records/file_error.h"

namespace sylvite::tune {

namespace fs = std::filesystem;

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
