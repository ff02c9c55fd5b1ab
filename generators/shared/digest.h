// Names made from content. No Halide include.
#pragma once

#include <array>
#include <cinttypes>
#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

namespace sylvite {

// 16 hex digits of FNV-1a. std::hash would not do, because it may differ between machines.
inline std::string digest(const std::vector<std::string>& parts) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const std::string& part : parts) {
    const char* const end = part.c_str() + part.size();
    // The terminator counts too, so that moving text from one part to the next changes the hash.
    for (const char* byte = part.c_str(); byte <= end; ++byte) {
      hash = (hash ^ static_cast<unsigned char>(*byte)) * 0x100000001B3;
    }
  }
  std::array<char, 17> text{};
  static_cast<void>(std::snprintf(text.data(), text.size(), "%016" PRIx64, hash));
  return text.data();
}

}  // namespace sylvite
