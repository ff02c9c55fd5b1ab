// A user's description of their own generator; docs/tuning.md gives the format.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "autotune/search/space.h"

namespace sylvite::tune {

struct Size {
  std::map<std::string, std::vector<int>> buffers;  // Extents, in Halide's order.
  std::map<std::string, double> scalars;
};

struct Sizes {
  Size timed;
  std::vector<Size> checked;
  double tolerance;
};

struct SpaceFile {
  std::string generator;  // Its registered name.
  std::string target;     // Empty for the device's own.
  Setting fixed;
  std::vector<Axis> axes;
  std::vector<std::string> threads;  // The knobs whose product is a GPU block's threads.
  std::string sizes;                 // For parse_sizes.
};

SpaceFile read_space_file(const std::filesystem::path& file);
Sizes parse_sizes(const std::string& text);

}  // namespace sylvite::tune
