// The calls that a program made, as `sylvite.tune` records them, and what tuning gained for each.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace sylvite::tune {

struct RecordedCall {
  std::string op;
  std::string workload;
  std::vector<std::string> variants;  // Those that the program's call used.
  double seconds = 0;                 // Of all such calls together.

  // The time before the tuning over the time after it. Nothing if it could not be tuned.
  std::optional<double> gain{};
};

std::vector<RecordedCall> read_calls(const std::filesystem::path& file);
void write_gains(const std::filesystem::path& file, const std::vector<RecordedCall>& calls);

}  // namespace sylvite::tune
