// Whole files, which are never half-written.
#pragma once

#include <filesystem>
#include <string>

namespace sylvite::tune {

std::string read_file(const std::filesystem::path& file);
// Readers see the old content or the new, whatever happens to this process.
void replace_file(const std::filesystem::path& file, const std::string& content);

}  // namespace sylvite::tune
