#include "autotune/lab/candidate_library.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <zlib.h>

#include <map>

#include "autotune/records/files.h"
#include "autotune/records/open_file.h"

namespace sylvite::tune {
namespace {

namespace fs = std::filesystem;

// Returns a path under /proc/self/fd. The descriptor is never closed: if its number were reused,
// dlopen would mistake the next library for this one.
std::string unpacked(const fs::path& file) {
  static std::map<fs::path, std::string> known;
  if (const auto found = known.find(file); found != known.end()) return found->second;

  const std::string name = "/proc/self/fd/" + std::to_string(memfd_create("kernel", MFD_CLOEXEC));
  OpenFile(name, O_WRONLY).write(unpacked_library(file));
  return known[file] = name;
}

}  // namespace

std::string unpacked_library(const fs::path& packed) {
  gzFile file = gzopen(packed.c_str(), "rb");
  std::string bytes;
  std::string chunk(1 << 16, '\0');
  int count = 0;
  while ((count = gzread(file, chunk.data(), chunk.size())) > 0) bytes.append(chunk, 0, count);
  if (gzclose(file) != Z_OK || count < 0) {
    throw Failure(Status::compile, packed.string() + " is damaged");
  }
  return bytes;
}

void compress_library(const fs::path& library, const fs::path& packed) {
  const std::string bytes = read_file(library);
  gzFile file = gzopen(packed.c_str(), "wbe");
  const int written = gzwrite(file, bytes.data(), bytes.size());
  if (gzclose(file) != Z_OK || written == 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + packed.string());
  }
}

CandidateLibrary::CandidateLibrary(const fs::path& file, int flags)
    : handle_(dlopen((file.extension() == ".gz" ? unpacked(file) : file.string()).c_str(),
                     RTLD_NOW | flags)) {
  if (!handle_) throw Failure(Status::compile, dlerror());  // NOLINT(concurrency-mt-unsafe)
}

}  // namespace sylvite::tune
