#include "sylvite/concat.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "runtime/core/tensor.h"
#include "tests/support/backend_test.h"
#include "tests/support/guarded_tensor.h"

namespace sylvite::test {
namespace {

using Bytes = std::vector<std::uint8_t>;
using std::int64_t;

int64_t product(const Shape& shape, std::size_t first, std::size_t end) {
  int64_t count = 1;
  for (std::size_t d = first; d < end; ++d) count *= shape[d];
  return count;
}

// How a tensor lies in memory. Dense if `strides` is empty.
struct Placement {
  Shape strides{};
  int64_t shift = 0;
};

struct Case {
  DType dtype;
  Shape shape;  // Its extent along the axis is ignored.
  int axis;
  std::vector<int64_t> extents;
  std::function<Placement(const Shape&)> place = [](const Shape&) { return Placement{}; };
};

class ConcatTest : public BackendTest {
 protected:
  int64_t below(int64_t limit) { return static_cast<int64_t>(random_() % limit); }

  // Any order of the dimensions, with gaps and reversals.
  Placement scattered(const Shape& shape) {
    std::vector<int> order(shape.size());
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), random_);
    Shape strides(shape.size());
    int64_t step = 1;
    for (const int d : order) {
      step += below(4) == 0 ? 1 : 0;
      strides[d] = below(4) == 0 ? -step : step;
      step *= std::max<int64_t>(shape[d], 1);
    }
    return {strides, below(4)};
  }

  // Compares with plain loops, and returns what `explain` said.
  std::string check(const Context& on, const Case& c) {
    const std::size_t axis = c.axis < 0 ? c.axis + c.shape.size() : c.axis;
    const auto size = static_cast<int64_t>(sylvite_dtype_size(c.dtype));
    const int64_t outer = product(c.shape, 0, axis);
    const int64_t inner = product(c.shape, axis + 1, c.shape.size()) * size;
    const auto guarded = [&](int64_t extent) {
      Shape shape = c.shape;
      shape[axis] = extent;
      const Placement placement = c.place(shape);
      return GuardedTensor(on, c.dtype, shape, placement.strides, placement.shift);
    };

    std::vector<GuardedTensor> arrays;
    std::vector<Bytes> values;
    for (const int64_t extent : c.extents) {
      Bytes& bytes = values.emplace_back(outer * extent * inner);
      std::generate(bytes.begin(), bytes.end(), [&] { return below(256); });
      arrays.emplace_back(guarded(extent)).write(bytes);
    }
    Bytes expected;
    for (int64_t row = 0; row < outer; ++row) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        const int64_t width = c.extents[i] * inner;
        std::copy_n(values[i].begin() + row * width, width, std::back_inserter(expected));
      }
    }

    const GuardedTensor out = guarded(std::reduce(c.extents.begin(), c.extents.end()));
    const Concat call{{arrays.begin(), arrays.end()}, out, c.axis};
    on.run(call);
    EXPECT_TRUE(out.read<std::uint8_t>() == expected)
        << testing::PrintToString(c.shape) << " along " << c.axis << " in pieces of "
        << testing::PrintToString(c.extents) << '\n'
        << on.explain(call);
    EXPECT_EQ(on.workspace_size(call), 0U);
    return on.explain(call);
  }

 private:
  std::mt19937 random_{1};
};

constexpr std::array dtypes{SYLVITE_UINT8, SYLVITE_FLOAT16, SYLVITE_FLOAT32, SYLVITE_INT64};

TEST_P(ConcatTest, EveryVariantMatchesPlainLoops) {
  for (const Context& on : contexts()) {
    std::string explanations;
    for (const DType dtype : dtypes) {
      for (const int count : {1, 2, 3, 4, 5, 16, 17, 64, 65}) {
        for (const int multiple : {1, 16}) {
          Case c{dtype, {67, 0}, 1, {}};
          for (int i = 0; i < count; ++i) c.extents.push_back(multiple * (1 + 2 * below(3)));
          explanations += check(on, c);
        }
      }
      explanations += check(on, {dtype, {5, 0}, 1, {3, 2}, [](const Shape& shape) {
                                   return Placement{{2 * shape[1], 2}};
                                 }});
    }
    for (const BuiltVariant& variant : built_variants(on, "concat")) {
      EXPECT_NE(explanations.find("using " + variant.name + " "), std::string::npos)
          << variant.name;
    }
  }
}

TEST_P(ConcatTest, AnyRankAxisAndStrides) {
  for (int trial = 0; trial < 300; ++trial) {
    const auto rank = static_cast<int>(1 + below(SYLVITE_MAX_RANK));
    Case c{dtypes.at(below(4)), {}, static_cast<int>(below(rank) - (below(2) * rank)), {}};
    for (int d = 0; d < rank; ++d) c.shape.push_back(1 + below(rank > 3 ? 3 : 40));
    for (int64_t i = below(6); i >= 0; --i) c.extents.push_back(below(rank > 1 ? 5 : 5000));
    c.place = [&](const Shape& shape) { return below(2) == 0 ? scattered(shape) : Placement{}; };
    check(contexts()[trial % contexts().size()], c);
  }
}

TEST_P(ConcatTest, SizesRoundATile) {
  for (const int64_t units : {255, 256, 257, 511, 512, 513, 2047, 2048, 2049}) {
    check(context(), {SYLVITE_UINT8, {0}, 0, {units - 1, 1}});
    check(context(), {SYLVITE_UINT32, {0, 4}, 0, {1, units - 1}});
  }
}

TEST_P(ConcatTest, NarrowRowsMisalignedAndStrided) {
  Case c{SYLVITE_FLOAT16, {1 << 20, 0}, 1, {1, 3, 5, 8}};
  check(context(), c);
  c.shape[0] = 1001;
  c.place = [](const Shape&) { return Placement{{}, 1}; };
  check(context(), c);
  c.place = [](const Shape& shape) { return Placement{{shape[1] + 3, 1}}; };
  check(context(), c);
}

TEST_P(ConcatTest, ChannelsLastTensorsAreRowsToo) {
  const std::string explanation =
      check(context(), {SYLVITE_FLOAT32, {2, 0, 5, 7}, 1, {4, 8}, [](const Shape& s) {
                          return Placement{{s[1] * s[2] * s[3], 1, s[1] * s[3], s[1]}};
                        }});
  if (GetParam() != "cpu") {
    EXPECT_NE(explanation.find("using concat_slots2_unit16"), std::string::npos) << explanation;
  }
}

TEST_P(ConcatTest, ThousandsOfHostArrays) {
  constexpr int width = 50;
  for (const int count : {1, 2, 35, 513, 601, 3073}) {
    std::vector<std::vector<int>> rows;
    std::vector<int> expected;
    std::vector<int> joined(static_cast<std::size_t>(count) * width);
    Concat call{{}, view(joined.data(), {count, width})};
    for (int i = 0; i < count; ++i) {
      call.arrays.push_back(view(rows.emplace_back(width, i).data(), {1, width}));
      expected.insert(expected.end(), width, i);
    }
    context().run(call);
    EXPECT_TRUE(joined == expected) << count;
  }
}

TEST_P(ConcatTest, EmptyArraysMayHaveNoData) {
  const std::vector<int> wide{1, 2, 3, 5, 6, 7};
  const std::vector<int> thin{4, 8};
  const Tensor none = view(nullptr, SYLVITE_INT32, {2, 0}, context().device().backend);
  const GuardedTensor out(context(), SYLVITE_INT32, {2, 4});
  context().run(Concat{{none, view(wide.data(), {2, 3}), none, view(thin.data(), {2, 1})}, out, 1});
  EXPECT_EQ(out.read<int>(), (std::vector<int>{1, 2, 3, 4, 5, 6, 7, 8}));
  EXPECT_EQ(concat_shape({none, none}, 1), (Shape{2, 0}));
  context().run(Concat{{none, none}, none, 1});
}

// Each input repeats one row, so that only the output takes memory.
TEST_P(ConcatTest, OutputsPast2To31Elements) {
  constexpr int64_t width = 4099;
  constexpr int64_t rows = (int64_t{1} << 30) / width + 1000;
  Bytes pattern(2 * width);
  std::generate(pattern.begin(), pattern.end(), [&] { return below(256); });
  const Array patterns = context().upload(view(pattern.data(), {2, width}));
  std::vector<Tensor> arrays(2);
  for (int i = 0; i < 2; ++i) {
    arrays[i] =
        detail::restrided(detail::slice(patterns, 0, i, 1), SYLVITE_UINT8, {{rows, 0}, {width, 1}});
  }
  const Array out = context().allocate(SYLVITE_UINT8, {rows, 2 * width});
  context().run(Concat{arrays, out, 1});
  const auto row_of = [&](const Tensor& tensor, int64_t row) {
    Bytes bytes(pattern.size());
    context().copy(detail::slice(tensor, 0, row, 1), view(bytes.data(), {1, 2 * width}));
    return bytes;
  };
  for (int64_t row = rows - 1; row >= 0; row -= 9973) ASSERT_EQ(row_of(out, row), pattern) << row;

  // As one row wider than a launch can take.
  if (context().device().is_gpu == 0) return;
  const Tensor first = detail::slice(out, 0, 0, 1);
  const Array longer = context().allocate(SYLVITE_UINT8, {rows + 1, 2 * width});
  context().run(Concat{{first, out}, longer});
  for (int64_t row = rows; row >= 0; row -= 9973) ASSERT_EQ(row_of(longer, row), pattern) << row;
}

TEST_P(ConcatTest, BadArgumentsAreRefusedByName) {
  const GuardedTensor a(context(), SYLVITE_INT32, {2, 3});
  const GuardedTensor out(context(), SYLVITE_INT32, {4, 3});
  const auto refused = [&](const std::string& words, const auto& spoil) {
    Concat call{{a, a}, out};
    spoil(call);
    EXPECT_TRUE(fails_with(SYLVITE_INVALID_ARGUMENT, words, [&] { context().run(call); })) << words;
  };
  refused("no arrays", [](auto& call) { call.arrays.clear(); });
  refused("axis is -3", [](auto& call) { call.axis = -3; });
  refused("axis is 2", [](auto& call) { call.axis = 2; });
  refused("arrays[1] is int32[2, 2]", [](auto& call) { call.arrays[1].shape[1] = 2; });
  refused("arrays[1] is float32", [](auto& call) { call.arrays[1].dtype = SYLVITE_FLOAT32; });
  refused("arrays[1] is int32[2]", [](auto& call) { call.arrays[1].rank = 1; });
  refused("arrays[1] has null data", [](auto& call) { call.arrays[1].data = nullptr; });
  refused("out is int32[4, 3]; it must be int32[2, 6]", [](auto& call) { call.axis = 1; });
  refused("out overlaps arrays[1]",
          [](auto& call) { call.arrays[1] = detail::slice(call.out, 0, 1, 2); });
  EXPECT_TRUE(out.untouched());
}

SYLVITE_ON_EVERY_BACKEND(ConcatTest);

}  // namespace
}  // namespace sylvite::test
