#include "autotune/report/charts.h"

#include <algorithm>

#include "autotune/report/text.h"

namespace sylvite::tune {
namespace {

void open_svg(std::ostream& svg, double width, double height) {
  svg << std::fixed << std::setprecision(1) << "<svg role='img' width='" << width
      << "' viewBox='0 0 " << width << ' ' << height << "'>";
}

void add_text(std::ostream& svg, double x, double y, const char* anchor, const std::string& text) {
  svg << "<text x='" << x << "' y='" << y + 4 << "' text-anchor='" << anchor << "'>"
      << escaped(text) << "</text>";
}

}  // namespace

std::string escaped(const std::string& text) {
  std::string html;
  for (const char letter : text) {
    const bool special = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    html += special ? "&#" + std::to_string(letter) + ';' : std::string(1, letter);
  }
  return html;
}

std::string bar_chart(const std::vector<Bar>& bars, double longest, int label_width,
                      int bar_width) {
  constexpr double row = 20;
  std::ostringstream svg;
  open_svg(svg, label_width + bar_width + 70, row * static_cast<double>(bars.size()));
  double top = 0;
  for (const Bar& bar : bars) {
    const double length = bar_width * bar.length / longest;
    add_text(svg, label_width - 8, top + (row / 2), "end", bar.label);
    svg << "<rect class='" << (bar.marked ? "marked" : "plain") << "' x='" << label_width << "' y='"
        << top + 3 << "' width='" << length << "' height='" << row - 6 << "'/>";
    add_text(svg, label_width + length + 6, top + (row / 2), "start", bar.figure);
    top += row;
  }
  return svg.str() + "</svg>";
}

std::string progress_chart(const std::vector<double>& speedups) {
  constexpr double left = 50;
  constexpr double width = 660;
  constexpr double bottom = 190;
  const double highest = *std::max_element(speedups.begin(), speedups.end());
  const auto y_of = [&](double speedup) { return bottom - ((bottom - 10) * speedup / highest); };

  std::ostringstream svg;
  open_svg(svg, left + width + 10, bottom + 30);
  std::vector<double> levels{0, 1};
  if (highest > 1.08) levels.push_back(highest);
  for (const double level : levels) {
    svg << "<path class='rule' d='M" << left << ' ' << y_of(level) << 'h' << width << "'/>";
    add_text(svg, left - 8, y_of(level), "end", level == 0 ? "failed" : ratio_text(level));
  }
  add_text(svg, left, bottom + 18, "start", "trial 1");
  add_text(svg, left + width, bottom + 18, "end", "trial " + std::to_string(speedups.size()));

  std::ostringstream line;
  line << 'M' << left << ' ' << y_of(speedups.front());
  double best = 0;
  double x = left;
  for (const double speedup : speedups) {
    best = std::max(best, speedup);
    line << 'H' << x << 'V' << y_of(best);
    if (speedup == 0) {
      svg << "<path class='cross' d='M" << x - 3 << ' ' << bottom - 3 << "l6 6m0-6l-6 6'/>";
    } else {
      svg << "<circle class='plain' r='2.5' cx='" << x << "' cy='" << y_of(speedup) << "'/>";
    }
    x += width / static_cast<double>(std::max<std::size_t>(speedups.size() - 1, 1));
  }
  return svg.str() + "<path class='best' d='" + line.str() + "'/></svg>";
}

}  // namespace sylvite::tune
