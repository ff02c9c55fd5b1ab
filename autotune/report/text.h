// Figures as people read them.
#pragma once

#include <iomanip>
#include <sstream>
#include <string>

#include "autotune/search/space.h"

namespace sylvite::tune {

inline std::string fixed_text(double value, int decimals) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(decimals) << value;
  return text.str();
}

inline std::string duration_text(double microseconds) {
  if (microseconds >= 1e4) return fixed_text(microseconds / 1e3, 1) + " ms";
  return fixed_text(microseconds, microseconds >= 1e3 ? 0 : 1) + " µs";
}

inline std::string ratio_text(double ratio) { return fixed_text(ratio, 2) + "×"; }

inline std::string knobs_text(const Setting& knobs, const Setting& defaults) {
  return knobs == defaults ? "the default knobs" : to_text(knobs);
}

}  // namespace sylvite::tune
