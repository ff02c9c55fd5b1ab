// Names for files, made from content.
#pragma once

#include <string>

#include "generators/shared/digest.h"

namespace sylvite::tune {

// Lower-case letters, digits and single dashes.
std::string slug(const std::string& text);

}  // namespace sylvite::tune
