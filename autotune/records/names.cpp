#include "autotune/records/names.h"

#include <cctype>
#include <cstdint>
#include <iomanip>
#include <sstream>

namespace sylvite::tune {

// FNV-1a, as std::hash may differ between the machine that builds and the one that measures.
std::string digest(const std::vector<std::string>& parts) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const std::string& part : parts) {
    for (const unsigned char byte : part + '\0') hash = (hash ^ byte) * 0x100000001B3;
  }
  std::ostringstream text;
  text << std::hex << std::setw(16) << std::setfill('0') << hash;
  return text.str();
}

std::string slug(const std::string& text) {
  std::string name;
  for (const unsigned char letter : text) {
    if (std::isalnum(letter) != 0) {
      name += static_cast<char>(std::tolower(letter));
    } else if (!name.empty() && name.back() != '-') {
      name += '-';
    }
  }
  return name.erase(name.find_last_not_of('-') + 1);
}

}  // namespace sylvite::tune
