#include "autotune/records/temporary_folder.h"

#include <cstdlib>

#include "autotune/records/file_error.h"

namespace sylvite::tune {

namespace fs = std::filesystem;

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  std::string name = parent / ".partial-XXXXXX";
  if (!mkdtemp(name.data())) fail_to("write in", parent);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace sylvite::tune
