#include "autotune/records/files.h"

#include <fcntl.h>

#include <fstream>
#include <sstream>

#include "autotune/records/file_error.h"
#include "autotune/records/open_file.h"
#include "autotune/records/temporary_folder.h"

namespace sylvite::tune {

namespace fs = std::filesystem;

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

}  // namespace sylvite::tune
