// What an operator's generator reports about the code that it made.
// generators/compiler/side_files.h gives the format.
#pragma once

#include <filesystem>
#include <string>

#include "generators/shared/kernel_needs.h"

namespace sylvite::tune {

struct Facts {
  std::string code;  // Its hash.
  KernelNeeds needs;
};

// Where the facts of a candidate's library are kept.
std::filesystem::path facts_file(std::filesystem::path library);
Facts read_facts(const std::filesystem::path& file);

}  // namespace sylvite::tune
