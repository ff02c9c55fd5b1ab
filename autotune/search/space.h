// The candidates of one kernel: the combinations of its knobs' values that the device allows.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "generators/shared/fields.h"

namespace sylvite::tune {

using Setting = Assignments;  // A value for each knob.

// "name:value,name:value"
std::string to_text(const Setting& setting);

struct Axis {
  std::string name;
  std::vector<std::string> values;
};

struct Space {
  // A point numbers a combination in mixed radix, with a digit for each axis.
  using Point = std::size_t;

  std::vector<Axis> axes;
  std::vector<Point> points;  // In ascending order.

  // Refuses more than a million combinations.
  static Space product(std::vector<Axis> axes);
  void keep_if(const std::function<bool(const Setting&)>& allowed);

  [[nodiscard]] bool contains(Point point) const;
  [[nodiscard]] std::optional<Point> find(const Setting& setting) const;
  [[nodiscard]] Setting setting(Point point) const;
  // The index of the point's value on each axis.
  [[nodiscard]] std::vector<std::size_t> digits(Point point) const;
  // The points that differ from it in one knob.
  [[nodiscard]] std::vector<Point> neighbours(Point point) const;
};

}  // namespace sylvite::tune
