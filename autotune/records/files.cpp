#include "autotune/records/files.h"

#include <fcntl.h>
#include <unistd.h>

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
  if (fs::is_directory(file)) throw std::runtime_error(file.string() + " is a folder, not a file");
  std::ostringstream content;
  content << in.rdbuf();
  return content.str();
}

void replace_file(const fs::path& file, const std::string& content, fs::perms withheld) {
  // A rename would replace a symbolic link itself, and would ignore the old file's permissions.
  const fs::path target = fs::weakly_canonical(fs::absolute(file));
  const bool exists = fs::exists(target);
  if (exists && access(target.c_str(), W_OK) != 0) fail_to("write", file);
  const TemporaryFolder beside(target.parent_path());
  const fs::path draft_name = beside.path() / "draft";
  const OpenFile draft(draft_name, O_WRONLY | O_CREAT);
  draft.write(content);
  if (exists) fs::permissions(draft_name, fs::status(target).permissions());
  if (withheld != fs::perms::none) fs::permissions(draft_name, withheld, fs::perm_options::remove);
  draft.sync();
  fs::rename(draft_name, target);
}

}  // namespace sylvite::tune
