// Packs: a folder's winners, compiled, for a library to load while it runs.
#pragma once

#include <filesystem>

namespace sylvite::tune {

// Replaces the folder's pack with one of all its tuning files. It needs no device, and compiles
// only what the folder's kernels/ lacks. A record that this build cannot use is left out, with a
// message. Throws, leaving the old pack, if a generator is missing or fails. False if there was
// nothing to pack.
bool write_tuning_pack(const std::filesystem::path& folder, std::size_t jobs);

// Makes a pack of an operator's shared library, for sylvite_add_operator.
void write_operator_pack(const std::filesystem::path& library, const std::filesystem::path& pack);

}  // namespace sylvite::tune
