#include "autotune/records/names.h"

#include <cctype>

namespace sylvite::tune {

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
