#pragma once

#include <algorithm>
#include <string>

namespace sylvite::cli {

// A file's name may hold control characters, which must not reach the terminal.
inline std::string printable(std::string text) {
  const auto is_control = [](unsigned char c) { return c < 0x20 || c == 0x7F; };
  std::replace_if(text.begin(), text.end(), is_control, '?');
  return text;
}

}  // namespace sylvite::cli
