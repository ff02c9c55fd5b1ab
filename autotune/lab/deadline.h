// A time by which to stop. After an interrupt, every deadline counts as passed.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>

namespace sylvite::tune {

inline std::atomic<bool> interrupted{false};

inline double clock_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

inline std::int64_t milliseconds_since_1970() {
  using namespace std::chrono;
  return duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count();
}

class Deadline {
 public:
  static Deadline in(double seconds) { return Deadline(clock_seconds() + seconds); }

  [[nodiscard]] double seconds_left() const {
    return interrupted ? 0 : std::max(moment_ - clock_seconds(), 0.0);
  }
  [[nodiscard]] bool passed() const { return seconds_left() == 0; }
  // The sooner of this and `seconds` from now.
  [[nodiscard]] Deadline within(double seconds) const {
    return Deadline(std::min(moment_, clock_seconds() + seconds));
  }

 private:
  explicit Deadline(double moment) : moment_(moment) {}
  double moment_;
};

// The budget ended, through no fault of the candidate in hand.
struct OutOfTime : std::exception {};

}  // namespace sylvite::tune
