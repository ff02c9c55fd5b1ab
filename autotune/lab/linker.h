// The command that makes a shared library of generated code. It takes a linker and no compiler.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace sylvite::tune {

// The linker is `ld`, or the command in SYLVITE_LINKER, in which a word may be in double quotes.
std::vector<std::string> link_command(const std::filesystem::path& library,
                                      const std::filesystem::path& object,
                                      const std::vector<std::string>& options);

// The options for a library that runtime/packs/native_code.h can load.
std::vector<std::string> pack_link_options();

}  // namespace sylvite::tune
