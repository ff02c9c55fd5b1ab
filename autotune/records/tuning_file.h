// A device's winners. cmake/Tunings.cmake reads the same format.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "autotune/task.h"

namespace sylvite::tune {

struct Record {
  Key key;
  Setting knobs;
  Setting default_knobs;
  // Of the workload's whole call.
  double microseconds = 0;
  double default_microseconds = 0;
};

std::filesystem::path tuning_file_for(const std::filesystem::path& folder,
                                      const std::string& device);

// None if there is no file.
std::vector<Record> read_tuning_file(const std::filesystem::path& file);
void write_tuning_file(const std::filesystem::path& file, std::vector<Record> records);

}  // namespace sylvite::tune
