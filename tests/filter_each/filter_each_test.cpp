// filter_each against plain loops in float64.
#include "sylvite/filter_each.hpp"

#include "tests/support/backend_test.h"
#include "tests/support/real_tensor.h"

namespace sylvite::test {
namespace {

using std::int64_t;

// The index that stands for `i`, or -1 for a zero.
int64_t source(int64_t i, int64_t extent, sylvite_edges edges) {
  if (i >= 0 && i < extent) return i;
  if (edges == SYLVITE_EDGES_ZEROS) return -1;
  if (edges == SYLVITE_EDGES_REPEAT) return i < 0 ? 0 : extent - 1;
  return i < 0 ? -i : 2 * extent - 2 - i;
}

Values filtered(const Values& x, const Values& f, const FilterEach& call) {
  const int64_t rows = call.x.shape[2], columns = call.x.shape[3];
  const int64_t width = call.f.shape[2], taps = call.f.shape[1] * width;
  Values y(x.size());
  for (int64_t i = 0; i < static_cast<int64_t>(y.size()); ++i) {
    const int64_t plane = i / (rows * columns), image = plane / call.x.shape[1];
    for (int64_t k = 0; k < taps; ++k) {
      const int64_t row =
          source(i / columns % rows + k / width - call.f.shape[1] / 2, rows, call.edges);
      const int64_t column = source(i % columns + k % width - width / 2, columns, call.edges);
      if (row < 0 || column < 0) continue;
      const double weight = f[image * taps + (call.flip_filter ? k : taps - 1 - k)];
      y[i] += call.gain * weight * x[(plane * rows + row) * columns + column];
    }
  }
  return y;
}

class FilterEachTest : public BackendTest {};
SYLVITE_ON_EVERY_BACKEND(FilterEachTest);

TEST_P(FilterEachTest, EveryTypeLayoutAndEdgeMatchesPlainLoops) {
  std::mt19937 random(1);
  const auto up_to = [&](int64_t most) { return 1 + static_cast<int64_t>(random() % most); };
  for (int trial = 0; trial < 36; ++trial) {
    SCOPED_TRACE(trial);
    const DType type = real_dtypes.at(trial % 3);
    const auto edges = static_cast<sylvite_edges>(trial / 3 % 3);
    const Arrangement arrangement = arrangements.at(trial / 9);
    const Shape taps{up_to(3), trial == 2 ? 32 : up_to(32), trial == 2 ? 32 : up_to(32)};
    const auto side = [&](int64_t count) {
      return up_to(trial % 4 == 0 ? 2 : 70) + (edges == SYLVITE_EDGES_REFLECT ? count / 2 : 0);
    };
    const Shape shape{taps[0], up_to(3), side(taps[1]), side(taps[2])};
    const Values pixels = reference::random_values(reference::count_of(shape), type, random);
    const Values weights =
        reference::random_values(reference::count_of(taps), SYLVITE_FLOAT32, random);
    for (const Context& each : contexts()) {
      const RealTensor x(each, type, shape, arrangement, pixels), y(each, type, shape, arrangement);
      const RealTensor f(each, SYLVITE_FLOAT32, taps, arrangement, weights);
      const FilterEach call{x, f, y, edges, trial % 2 == 0, 0.25F};
      each.run(call);
      EXPECT_TRUE(y.is_near(filtered(pixels, weights, call), 0.3));
    }
  }
}

TEST_P(FilterEachTest, RefusesWhatItCannotDo) {
  const auto refusal = [&](const Shape& taps, sylvite_edges edges) -> std::string {
    const RealTensor x(context(), SYLVITE_FLOAT32, {2, 1, 4, 40});
    const RealTensor y(context(), SYLVITE_FLOAT32, {2, 1, 4, 40});
    const RealTensor f(context(), SYLVITE_FLOAT32, taps);
    try {
      context().run(FilterEach{x, f, y, edges});
    } catch (const Error& error) {
      return error.what();
    }
    return "";
  };
  EXPECT_EQ(refusal({2, 7, 32}, SYLVITE_EDGES_REFLECT), "");
  EXPECT_EQ(refusal({2, 8, 3}, SYLVITE_EDGES_REFLECT),
            "f has 8 taps along an axis, too many to reflect 4 samples of x");
  EXPECT_EQ(refusal({2, 3, 33}, SYLVITE_EDGES_ZEROS),
            "f has 33 taps along an axis; the limit is 32");
  EXPECT_EQ(refusal({2, 0, 3}, SYLVITE_EDGES_ZEROS), "f has 0 taps along an axis");
  EXPECT_NE(refusal({3, 3, 3}, SYLVITE_EDGES_ZEROS).find("batch"), std::string::npos);
}

}  // namespace
}  // namespace sylvite::test
