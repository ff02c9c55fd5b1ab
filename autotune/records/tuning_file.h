// A device's winners. generators/planner reads the same format.
#pragma once

#include <cstdint>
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
  std::string code;  // The hash of the code that was timed. Empty in a record from version 1.
  // When `retime` last went over the record, in milliseconds since 1970; 0 if it never has.
  std::int64_t retimed = 0;

  [[nodiscard]] bool is_default() const { return knobs == default_knobs; }
  [[nodiscard]] double speedup() const { return default_microseconds / microseconds; }
  void revert_to_default() {
    knobs = default_knobs;
    code = key.default_code;
    microseconds = default_microseconds;
  }
};

std::filesystem::path tuning_file_for(const std::filesystem::path& folder,
                                      const std::string& device);

// None if there is no file.
std::vector<Record> read_tuning_file(const std::filesystem::path& file);
void write_tuning_file(const std::filesystem::path& file, std::vector<Record> records);

}  // namespace sylvite::tune
