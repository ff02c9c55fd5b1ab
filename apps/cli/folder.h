// What a folder of images holds.
#pragma once

#include <set>
#include <string>

#include "apps/io/file.h"

namespace sylvite::cli {

struct FolderContents {
  std::set<io::Path> images;
  // Files of other kinds, and links to folders, which are not followed.
  std::set<io::Path> skipped;
  // A message for each entry or subfolder that could not be examined.
  std::set<std::string> failures;
};

// Goes through subfolders too. Leaves out hidden entries and `output`, which may hold the results
// of an earlier run.
FolderContents list_folder(const io::Path& folder, const io::Path& output);

}  // namespace sylvite::cli
