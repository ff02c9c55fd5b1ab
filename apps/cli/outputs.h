// What every command does before and after it writes a file.
#pragma once

#include <iostream>
#include <string>
#include <sylvite/core.hpp>
#include <vector>

#include "apps/cli/printable.h"
#include "apps/io/npy.h"

namespace sylvite::cli {

// Several files cannot appear as one, so a command checks all of them before it writes the first.
inline void check_output(const std::vector<std::string>& inputs, const std::string& output) {
  for (const std::string& input : inputs) {
    std::error_code missing;
    if (std::filesystem::equivalent(input, output, missing)) {
      throw std::runtime_error(output + ": the output would replace an input");
    }
  }
  io::check_replaceable(output);
}

inline void write_and_report(const std::string& path, const io::HostArray& array,
                             const Device& device) {
  io::write_npy(path, array);
  std::cout << "wrote " << printable(path) << ", " << io::to_string(array.shape) << ", on "
            << device.id << " (" << device.name << ")\n";
}

}  // namespace sylvite::cli
