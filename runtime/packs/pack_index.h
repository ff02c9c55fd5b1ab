// The first part of a pack of tunings: a row for each record. The other parts are libraries, each
// of one kernel.
#pragma once

#include <string>
#include <vector>

#include "generators/shared/kernel_needs.h"
#include "sylvite/core.hpp"

namespace sylvite::detail {

inline constexpr const char* tuning_pack_name = "tunings.pack";

struct PackRow {
  std::string operator_name, variant;
  Backend backend = SYLVITE_CPU;
  std::string instruction_set;
  std::string default_code;  // The hash of the default's code, when the pack was made.
  std::string knobs;
  std::string device, architecture, workload;
  double size = 0;
  bool timed_on_other_code = false;

  // The part that has the kernel. 0 if the knobs generate the default's code, and the rest of the
  // row then means nothing.
  std::size_t part = 0;
  std::string code;
  KernelNeeds needs;
  bool needs_avx512 = false;
};

std::string index_text(const std::vector<PackRow>& rows);
// Throws std::invalid_argument unless it is such a text, for a pack of this many parts.
std::vector<PackRow> parse_index(const std::string& text, std::size_t parts);

}  // namespace sylvite::detail
