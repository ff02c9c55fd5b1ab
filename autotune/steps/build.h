#pragma once

#include <filesystem>

#include "autotune/steps/shard.h"

namespace sylvite::tune {

// Compiles the plan's candidates into the bundle, and adds a copy of this program.
void build_bundle(const std::filesystem::path& bundle, Shard shard, std::size_t jobs);

}  // namespace sylvite::tune
