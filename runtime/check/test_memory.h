// How the tensors of a checked or timed call are laid out in memory.
#pragma once

#include <algorithm>
#include <cstdint>

namespace sylvite::checker {

// Fills outputs and guard bytes before a call. As a float16 it is NaN, and as a float32 -4e37.
inline constexpr std::uint8_t poison = 0xFD;
inline constexpr std::int64_t guard_bytes = 4096;

// How many copies of a call's data it takes to overflow the caches.
inline std::int64_t copies_to_evict(std::int64_t bytes) {
  constexpr std::int64_t footprint = std::int64_t{256} << 20;
  return std::min<std::int64_t>((footprint + bytes) / (bytes + 1), 1024);
}

}  // namespace sylvite::checker
