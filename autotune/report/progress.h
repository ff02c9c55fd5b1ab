// A status line on standard error: redrawn on a terminal, and printed now and then into a file.
#pragma once

#include <unistd.h>

#include <iostream>
#include <mutex>
#include <string>

#include "autotune/lab/deadline.h"

namespace sylvite::tune {

class Progress {
 public:
  void show(const std::string& status) {
    const std::scoped_lock lock(mutex_);
    if (terminal_) {
      // Wrapping is off while it is drawn, or a long line could not be erased.
      std::cerr << erase << "\x1b[?7l" << status << "\x1b[?7h" << std::flush;
    } else if (clock_seconds() >= next_line_) {
      next_line_ = clock_seconds() + 5;
      std::cerr << status << '\n';
    }
  }

  // A line that stays.
  void say(const std::string& line) {
    const std::scoped_lock lock(mutex_);
    std::cerr << (terminal_ ? erase : "") << line << '\n';
  }

 private:
  static constexpr const char* erase = "\r\x1b[K";
  std::mutex mutex_;
  bool terminal_ = isatty(STDERR_FILENO) != 0;
  double next_line_ = 0;
};

}  // namespace sylvite::tune
