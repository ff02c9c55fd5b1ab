// The file that holds a pack, of tunings or of an operator. docs/tuning.md gives the format.
#pragma once

#include <string>
#include <vector>

namespace sylvite::detail {

struct PackFile {
  std::string kind;  // "tunings" or "operator".
  std::vector<std::string> parts;
  std::string checksum{};  // Set by `read_pack`.
};

// The file's bytes, for this release.
std::string encoded(const PackFile& pack);

// Refuses, by name, a file that is damaged, of another kind or for another release. Such a message
// ends with `remedy`.
PackFile read_pack(const std::string& file, const std::string& kind, const std::string& remedy);

}  // namespace sylvite::detail
