// Whole files, which are never half-written.
#pragma once

#include <filesystem>
#include <string>

namespace sylvite::tune {

std::string read_file(const std::filesystem::path& file);
// Readers see the old content or the new, whatever happens to this process. The file keeps its
// permissions, apart from those that are `withheld`.
void replace_file(const std::filesystem::path& file, const std::string& content,
                  std::filesystem::perms withheld = std::filesystem::perms::none);

}  // namespace sylvite::tune
