#include <iostream>
#include <sylvite/core.hpp>

#include "apps/cli/command.h"
#include "apps/cli/printable.h"

int main(int argc, char** argv) try {
  CLI::App program("GPU operators, applied to files", "sylvite");
  program.set_version_flag("--version", sylvite::version());
  program.require_subcommand(0, 1);
  sylvite::cli::Command::add_all(program);
  try {
    program.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? 0 : 2;
  }
  if (!program.get_subcommands().empty()) return 0;
  std::cerr << program.help();
  return 2;
} catch (const std::exception& error) {
  std::cerr << "sylvite: " << sylvite::cli::printable(error.what()) << '\n';
  return 1;
}
