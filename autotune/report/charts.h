// Inline SVG. The classes that it uses are styled in report.cpp.
#pragma once

#include <string>
#include <vector>

namespace sylvite::tune {

std::string escaped(const std::string& text);

struct Bar {
  std::string label;
  double length;
  std::string figure;
  bool marked;
};

// Horizontal bars from zero, on a scale that ends at `longest`.
std::string bar_chart(const std::vector<Bar>& bars, double longest, int label_width, int bar_width);

// A dot for each trial's speed-up, a cross for each 0 (a failure), and a line for the best so far.
std::string progress_chart(const std::vector<double>& speedups);

}  // namespace sylvite::tune
