#include "autotune/search/space.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace sylvite::tune {

std::string to_text(const Setting& setting) {
  std::string text;
  for (const auto& [name, value] : setting) {
    text.append(text.empty() ? "" : ",").append(name).append(":").append(value);
  }
  return text;
}

Space Space::product(std::vector<Axis> axes) {
  constexpr std::size_t limit = 1'000'000;
  std::size_t count = 1;
  for (const Axis& axis : axes) {
    count *= axis.values.size();
    if (count == 0) throw std::runtime_error("knob " + axis.name + " has no values");
    if (count > limit) throw std::runtime_error("the knobs have over a million combinations");
  }
  Space space{std::move(axes), std::vector<Point>(count)};
  std::iota(space.points.begin(), space.points.end(), 0);
  return space;
}

void Space::keep_if(const std::function<bool(const Setting&)>& allowed) {
  const auto refused = [&](Point point) { return !allowed(setting(point)); };
  points.erase(std::remove_if(points.begin(), points.end(), refused), points.end());
}

bool Space::contains(Point point) const {
  return std::binary_search(points.begin(), points.end(), point);
}

std::optional<Space::Point> Space::find(const Setting& setting) const {
  if (setting.size() != axes.size()) return std::nullopt;
  Point point = 0;
  std::size_t stride = 1;
  for (const Axis& axis : axes) {
    const auto given = setting.find(axis.name);
    if (given == setting.end()) return std::nullopt;
    const auto value = std::find(axis.values.begin(), axis.values.end(), given->second);
    if (value == axis.values.end()) return std::nullopt;
    point += stride * (value - axis.values.begin());
    stride *= axis.values.size();
  }
  return contains(point) ? std::optional(point) : std::nullopt;
}

std::vector<std::size_t> Space::digits(Point point) const {
  std::vector<std::size_t> indices;
  indices.reserve(axes.size());
  for (const Axis& axis : axes) {
    indices.push_back(point % axis.values.size());
    point /= axis.values.size();
  }
  return indices;
}

Setting Space::setting(Point point) const {
  const std::vector<std::size_t> indices = digits(point);
  Setting values;
  for (std::size_t i = 0; i < axes.size(); ++i) values[axes[i].name] = axes[i].values[indices[i]];
  return values;
}

std::vector<Space::Point> Space::neighbours(Point point) const {
  std::vector<Point> found;
  std::size_t stride = 1;
  for (const Axis& axis : axes) {
    const Point first = point - (point / stride % axis.values.size() * stride);
    for (std::size_t value = 0; value < axis.values.size(); ++value) {
      const Point other = first + (value * stride);
      if (other != point && contains(other)) found.push_back(other);
    }
    stride *= axis.values.size();
  }
  return found;
}

}  // namespace sylvite::tune
