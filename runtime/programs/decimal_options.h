// CLI11 reads numbers as C source does, so that 010 is eight. Our programs read them as decimal.
#pragma once

#include <CLI/CLI.hpp>
#include <algorithm>
#include <string>

namespace sylvite::programs {

inline std::string without_leading_zeros(std::string integer) {
  integer.erase(0, integer.find_first_not_of(' '));
  const std::size_t start = integer.find_first_of("+-") == 0 ? 1 : 0;
  if (integer.size() == start ||
      integer.find_first_not_of("0123456789", start) != std::string::npos) {
    throw CLI::ValidationError("'" + integer + "' is not a decimal integer");
  }
  const std::size_t first_kept =
      std::min(integer.find_first_not_of('0', start), integer.size() - 1);
  return integer.erase(start, first_kept - start);
}

inline std::string unless_hexadecimal(std::string real) {
  if (real.empty() || real.find_first_of("xX") != std::string::npos) {
    throw CLI::ValidationError("'" + real + "' is not a decimal number");
  }
  return real;
}

// Call this once all options and subcommands are added. CLI11 reveals an option's type only by the
// name that its help shows, so an integer that is shown under another name must use N or I/N.
inline void read_numbers_as_decimal(CLI::App& app) {
  for (CLI::Option* option : app.get_options()) {
    const std::string described = option->get_type_name();
    const std::string type = described.substr(0, described.find(':'));
    if (type == "INT" || type == "UINT" || type == "N" || type == "I/N") {
      option->transform(without_leading_zeros);
    } else if (type == "FLOAT") {
      option->transform(unless_hexadecimal);
    }
  }
  for (CLI::App* subcommand : app.get_subcommands([](CLI::App*) { return true; })) {
    read_numbers_as_decimal(*subcommand);
  }
}

}  // namespace sylvite::programs
