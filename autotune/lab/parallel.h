#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace sylvite::tune {

// Calls `body(index, thread)` for each index below `count`, and rethrows what it throws.
template <class Body>
void in_parallel(std::size_t count, std::size_t threads, const Body& body) {
  std::atomic<std::size_t> next{0};
  std::vector<std::future<void>> running(std::min(count, threads));
  for (std::size_t thread = 0; thread < running.size(); ++thread) {
    running[thread] = std::async(std::launch::async, [&, thread] {
      for (std::size_t index = next++; index < count; index = next++) body(index, thread);
    });
  }
  for (std::future<void>& thread : running) thread.get();
}

}  // namespace sylvite::tune
