// A program whose output was lost, as on a full disk, must not report success.
#pragma once

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <system_error>

namespace sylvite::programs {

// Call this first in main. The check runs at exit, and not at the end of main, because the
// libraries that parse flags end the process themselves after --help.
inline void fail_at_exit_if_output_is_lost(const char* program_name) {
  static const char* const name = program_name;
  std::atexit([] {
    errno = 0;
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0 && std::cout.good()) return;
    const int cause = errno;  // This is 0 if the write that failed was an earlier one.
    std::cerr << name << ": cannot write to standard output"
              << (cause != 0 ? ": " + std::generic_category().message(cause) : "") << '\n';
    std::_Exit(1);
  });
}

}  // namespace sylvite::programs
