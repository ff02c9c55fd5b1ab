// Draws the spectrum of a tone after a snake, with and without the filters. From the project's
// root:
//   c++ apps/examples/filtered_snake.cpp -Ibuild/include -Lbuild/lib -lsylvite -pthread -ldl
//
// The snake adds the tone's even harmonics. At 24 kHz those past 12 kHz fold back as false tones,
// unless it is applied at twice the rate and they are filtered out.
#include <algorithm>
#include <cmath>
#include <complex>
#include <fstream>
#include <iostream>
#include <sylvite/sylvite.hpp>
#include <vector>

namespace {

constexpr int length = 2400;  // A tenth of a second, so a bin of the spectrum is 10 Hz.
constexpr int tone = 490;     // Its bin. The fourth harmonic, at 19.6 kHz, folds back to 4.4 kHz.
constexpr int alias = length - 4 * tone;
constexpr double floor_decibels = -90;
using Signal = std::vector<float>;

// The Hann window keeps the signal's ends out of it.
double decibels_at(const Signal& signal, int bin) {
  std::complex<double> sum;
  for (int t = 0; t < length; ++t) {
    const double window = 1 - std::cos(2 * M_PI * t / length);
    sum += std::polar(window, -2 * M_PI * bin * t / length) * static_cast<double>(signal[t]);
  }
  return std::max(20 * std::log10(2 * std::abs(sum) / length), floor_decibels);
}

void draw(std::ostream& svg, const Signal& signal, int left, const char* title) {
  svg << "<g transform='translate(" << left << " 30)'><text y='-12'>" << title << "</text>"
      << "<text y='198'>0</text><text x='360' y='198' text-anchor='end'>12 kHz</text>"
      << "<path stroke='#246' fill='none' d='M0 180H360";
  for (int bin = 2; bin < length / 2; ++bin) {
    const long height = std::lround(2 * (decibels_at(signal, bin) - floor_decibels));
    if (height > 0) svg << 'M' << 720.0 * bin / length << " 180v-" << height;
  }
  svg << "'/></g>\n";
}

}  // namespace

int main(int argc, char** argv) try {
  const float alpha = 1.5;
  Signal x, plain, filtered(length);
  for (int t = 0; t < length; ++t) {
    x.push_back(static_cast<float>(std::sin(2 * M_PI * tone * t / length)));
    plain.push_back(x[t] + std::pow(std::sin(alpha * x[t]), 2.0F) / alpha);
  }
  const sylvite::Context context("auto");
  context.run(sylvite::FilteredSnake{sylvite::view(x.data(), {1, 1, length}),
                                     sylvite::view(filtered.data(), {1, 1, length}),
                                     {sylvite::view(&alpha, {1})}});

  const char* path = argc > 1 ? argv[1] : "spectrum.svg";
  std::ofstream svg;
  svg.exceptions(std::ios::failbit | std::ios::badbit);
  svg.open(path);
  svg << "<svg xmlns='http://www.w3.org/2000/svg' width='800' height='240' font-size='13' "
         "font-family='sans-serif'><rect width='800' height='240' fill='white'/>\n";
  draw(svg, plain, 20, "A plain snake, from -90 to 0 dB");
  draw(svg, filtered, 420, "filtered_snake");
  svg << "</svg>\n";
  svg.close();
  std::cout << "wrote " << path << ": the false tone at 4.4 kHz falls by "
            << std::lround(decibels_at(plain, alias) - decibels_at(filtered, alias)) << " dB\n";
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
