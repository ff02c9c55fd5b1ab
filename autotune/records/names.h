// Names for files, made from content.
#pragma once

#include <string>
#include <vector>

namespace sylvite::tune {

// 16 hex digits that are the same on every machine.
std::string digest(const std::vector<std::string>& parts);
// Lower-case letters, digits and single dashes.
std::string slug(const std::string& text);

}  // namespace sylvite::tune
