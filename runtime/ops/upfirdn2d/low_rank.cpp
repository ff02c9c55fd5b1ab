#include "runtime/ops/upfirdn2d/low_rank.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sylvite::detail {
namespace {

using Vector = std::vector<double>;
using Matrix = std::vector<Vector>;

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

double absolute_sum(const Matrix& matrix) {
  double sum = 0;
  for (const Vector& row : matrix) {
    for (const double value : row) sum += std::abs(value);
  }
  return sum;
}

// Power iteration, scaled so that the largest entry is 1. It need not converge: any combination
// of the rows lowers the rank by one, and the residual is measured.
Vector dominant_row(const Matrix& matrix) {
  Vector row = *std::max_element(matrix.begin(), matrix.end(),
                                 [](auto& a, auto& b) { return dot(a, a) < dot(b, b); });
  for (int step = 0; step < 20; ++step) {
    Vector next(row.size());
    for (const Vector& each : matrix) {
      const double weight = dot(each, row);
      for (std::size_t x = 0; x < next.size(); ++x) next[x] += weight * each[x];
    }
    const double largest = *std::max_element(
        next.begin(), next.end(), [](double a, double b) { return std::abs(a) < std::abs(b); });
    for (std::size_t x = 0; x < row.size(); ++x) row[x] = next[x] / largest;
  }
  return row;
}

}  // namespace

std::vector<Term> separable_terms(const std::vector<float>& taps, int width, int count) {
  Matrix rest;
  for (auto row = taps.begin(); row != taps.end(); row += width)
    rest.emplace_back(row, row + width);
  const double whole = absolute_sum(rest);
  if (whole == 0) return {{{}, {}, 0}};

  std::vector<Term> terms;
  while (static_cast<int>(terms.size()) < count && absolute_sum(rest) > 0) {
    const Vector row = dominant_row(rest);
    Term term{{}, {row.begin(), row.end()}, 0};
    for (Vector& each : rest) {
      term.column.push_back(static_cast<float>(dot(each, row) / dot(row, row)));
      // The rounded taps are subtracted, so the residual is that of what kernels are given.
      for (int x = 0; x < width; ++x) each[x] -= double{term.column.back()} * term.row[x];
    }
    term.residual = absolute_sum(rest) / whole;
    terms.push_back(std::move(term));
  }
  return terms;
}

}  // namespace sylvite::detail
