// Where a program's other files are. A build tree has the same layout as an installed prefix.
#pragma once

#include <filesystem>

namespace sylvite::programs {

inline std::filesystem::path own_executable() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

inline std::filesystem::path prefix() { return own_executable().parent_path().parent_path(); }

// It has the generators, and what a compiled candidate is linked with.
inline std::filesystem::path tools_folder() { return prefix() / "libexec/sylvite"; }

}  // namespace sylvite::programs
