// What Halide 21's own SPIR-V gets wrong or refuses, and sylvite's must get right. Each case runs
// on Vulkan and on the CPU, and the two must agree.
#include <cmath>
#include <limits>
#include <random>

#include "generators/compiler/extensions.h"
#include "generators/compiler/instruction_table.h"
#include "generators/primitives/real.h"
#include "generators/shared/spirv_packing.h"
#include "tests/compiler/jit.h"

namespace sylvite::test {
namespace {

class Spirv : public OnDevice {
 protected:
  static constexpr int count = 256;
  using Formula = std::function<Expr(const Expr& a, const Expr& b)>;

  // The formula of every pair of 16 values, `lanes` pairs to a thread.
  template <class T>
  static Buffer<> results(const std::array<T, 16>& values, const Formula& formula,
                          const std::string& backend, int lanes = 1) {
    Buffer<T> a(count), b(count);
    a.fill([&](int i) { return values[i % 16]; });
    b.fill([&](int i) { return values[i / 16]; });
    const Var x, block, thread, lane;
    Func func;
    func(x) = formula(argument(a)(x), argument(b)(x));
    func.bound(x, 0, count);
    if (backend != "cpu") {
      if (lanes > 1) func.split(x, x, lane, lanes).vectorize(lane);
      func.gpu_tile(x, block, thread, 32);
    }
    return realized(func, {count}, target_for(backend))[0];
  }

  template <class T>
  static void expect_as_on_cpu(const std::array<T, 16>& values, const Formula& formula,
                               int lanes = 1) {
    const Buffer<int> expected = results(values, formula, "cpu");
    const Buffer<int> found = results(values, formula, "vulkan", lanes);
    for (int i = 0; i < count; ++i) {
      ASSERT_EQ(found(i), expected(i)) << "of " << values[i % 16] << " and " << values[i / 16];
    }
  }

  static constexpr std::array<int, 16> integers{0,  1,  -1,  2,   -2,    3,      -7,      7,
                                                31, 32, -33, 255, -1000, 123457, INT_MAX, -INT_MAX};
  static constexpr double infinity = std::numeric_limits<double>::infinity();
};

TEST_P(Spirv, ASignedValueShiftsInItsSign) {
  expect_as_on_cpu(integers, [](const Expr& a, const Expr& b) {
    return (a >> cast<uint32_t>(b & 31)) ^ (a >> 3) ^
           (cast<int16_t>(a) >> (cast<int16_t>(b) % 8 - 4));
  });
}

TEST_P(Spirv, DivisionRoundsAsHalideSays) {
  expect_as_on_cpu(integers, [](const Expr& a, const Expr& b) {
    const Expr x = cast<uint32_t>(a), y = cast<uint32_t>(b);
    const Expr of_unsigned = reinterpret<int>((x / y) ^ (x % y) ^ (x / 7));
    return (a / b) ^ (a % b) ^ (a / 7) ^ (a % 12) ^ (a / 8) ^ mod_round_to_zero(a, b | 1) ^
           of_unsigned;
  });
}

TEST_P(Spirv, BitsAreCounted) {
  expect_as_on_cpu(integers, [](const Expr& a, const Expr& b) {
    return popcount(a) + 64 * count_leading_zeros(b) + 4096 * count_trailing_zeros(a) +
           (cast<int>(popcount(cast<uint8_t>(b))) << 20);
  });
}

TEST_P(Spirv, BooleansMayBeArgumentsAndBeCompared) {
  const Param<bool> flag(true);
  const Param<int16_t> narrow(-5);
  expect_as_on_cpu(integers, [&](const Expr& a, const Expr& b) {
    return select(((a < b) == (a < 0)) != flag, a, cast<int>(narrow));
  });
}

TEST_P(Spirv, LazySelectsNest) {
  expect_as_on_cpu(integers, [](const Expr& a, const Expr& b) {
    return lazy_select(a > 0, lazy_select(b > 0, a ^ b, a & b), lazy_select(b > 2, a | b, b));
  });
}

TEST_P(Spirv, VectorsMayBeWideAndBranchByLane) {
  const auto formula = [](const Expr& a, const Expr& b) { return lazy_select(a > b, a ^ 5, b); };
  for (const int lanes : {2, 4, 8}) expect_as_on_cpu(integers, formula, lanes);
}

TEST_P(Spirv, ANanIsUnequalAndStrictArithmeticIsNotRearranged) {
  constexpr std::array<float, 16> reals{0,     1,    -1,  0.1F,     0.3F, 2.5F,
                                        1e-3F, 1e7F, NAN, INFINITY, 3.5F};
  expect_as_on_cpu(reals, [](const Expr& a, const Expr& b) {
    const Expr rounded = strict_float((a + 0x1.8p23F) - 0x1.8p23F);
    return select(strict_float(a != b), 1, 0) + select(strict_float(rounded == a), 2, 0);
  });
}

TEST_P(Spirv, Float64KeepsItsDigits) {
  constexpr std::array<double, 16> reals{0,    1,    -1,  1e-9, -1e-9, 0.1,    0.18,     -0.6,
                                         0.99, 1.01, 2.5, -30,  700,   1e-300, infinity, -infinity};
  const Param<double> third(1 / 3.0);
  const std::vector<std::pair<std::function<Expr(Expr)>, double (*)(double)>> functions{
      {[](const Expr& x) { return x * Expr(0.1); }, [](double x) { return x * 0.1; }},
      {[&](const Expr& x) { return x * third; }, [](double x) { return x * (1 / 3.0); }},
      {[](const Expr& x) { return floor(x); }, [](double x) { return std::floor(x); }},
      {[](const Expr& x) { return exp(x); }, [](double x) { return std::exp(x); }},
      {[](const Expr& x) { return log(x); }, [](double x) { return std::log(x); }},
      {[](const Expr& x) { return tanh(x); }, [](double x) { return std::tanh(x); }},
      {[](const Expr& x) { return atanh(x); }, [](double x) { return std::atanh(x); }},
      {[](const Expr& x) { return pow(x, Expr(1.5)); },
       [](double x) { return std::isinf(x) && x < 0 ? NAN : std::pow(x, 1.5); }}};
  for (const auto& function : functions) {
    const Formula formula = [&](const Expr& a, const Expr& /*b*/) { return function.first(a); };
    const Buffer<double> found = results(reals, formula, "vulkan");
    for (int i = 0; i < 16; ++i) {
      const double expected = function.second(reals[i]);
      const bool same = found(i) == expected || (std::isnan(found(i)) && std::isnan(expected));
      EXPECT_TRUE(same || std::abs(found(i) / expected - 1) < 1e-14)
          << function.first(Var("x") * Expr(1.0)) << " of " << reals[i] << " is " << found(i);
    }
  }
}

TEST_P(Spirv, ThreadsAddAtomically) {
  const Var x;
  const RVar block, thread;
  const RDom item(0, 1024);
  Buffer<int> keys(1024);
  keys.fill([](int i) { return i % 4; });
  Func counts;
  counts(x) = 0;
  counts(clamp(argument(keys)(item), 0, 3)) += 1;
  counts.gpu_single_thread().update().atomic().gpu_tile(item, block, thread, 64);
  const Buffer<int> found = realized(counts, {4}, target())[0];
  for (int key = 0; key < 4; ++key) EXPECT_EQ(found(key), 256);
}

// Few devices have subgroups of 32 lanes, so the block here is as wide as the narrowest subgroup.
TEST_P(Spirv, LanesVoteAndReadEachOther) {
  constexpr int width = 4;
  Buffer<uint32_t> bytes(count);
  std::mt19937 random(1);
  bytes.fill([&](int i) { return (i / width) ^ (random() % 2 << (i / width % 8)); });
  const Var x, block, thread;
  const Expr own = argument(bytes)(x);
  Func found;
  found(x) = {machine().run(instructions::match_byte, {own}),
              machine().run(instructions::read_lane, {own, (x + 1) % width})};
  found.bound(x, 0, count).gpu_tile(x, block, thread, width);
  Pipeline pipeline(found);
  finish_with_no_passes(pipeline, target());  // A pass would insist on whole warps.
  Realization results = pipeline.realize({count}, target());
  const Buffer<uint32_t> peers = results[0], next = results[1];
  for (int i = 0; i < count; ++i) {
    const int first = i / width * width;
    ASSERT_EQ(next(i), bytes(first + ((i + 1) % width)));
    for (int lane = 0; lane < width; ++lane) {
      ASSERT_EQ((peers(i) >> lane) % 2 == 1, bytes(first + lane) == bytes(i)) << i;
    }
  }
}

TEST_P(Spirv, NativeFloat16RoundsToNearestEven) {
  constexpr std::array<float, 16> reals{0,     1,     -1,    0.1F, 1 + 0x1p-11F, 1 + 0x3p-11F, 2049,
                                        65504, 65519, 65520, -7e4, 1e-3F,        INFINITY};
  const auto converting = [](const Machine& machine) -> Formula {
    return [machine](const Expr& a, const Expr& /*b*/) {
      const Expr stored = to_stored(a, Element::f16, machine);
      return reinterpret<int>(to_real(stored, Element::f16, machine)) + stored;
    };
  };
  const Machine native(target().with_feature(Target::VulkanFloat16));
  const Buffer<int> expected = results(reals, converting(machine()), "cpu");
  const Buffer<int> found = results(reals, converting(native), "vulkan");
  for (int i = 0; i < 16; ++i) EXPECT_EQ(found(i), expected(i)) << reals[i];
}

TEST_P(Spirv, ABlocksSizeMayDependOnTheOutputs) {
  const Var x, block, thread;
  Func squares, sums;
  squares(x) = x * x;
  sums(x) = squares(x) + squares(x + 1);
  sums.gpu_tile(x, block, thread, 32, TailStrategy::GuardWithIf);
  squares.compute_at(sums, block).gpu_threads(x);
  for (const int length : {5, 70}) {
    const Buffer<int> found = realized(sums, {length}, target())[0];
    for (int i = 0; i < length; ++i) ASSERT_EQ(found(i), (2 * i * (i + 1)) + 1);
  }
}

TEST_P(Spirv, WhatItCannotComputeIsNamed) {
  const Formula sine = [](const Expr& a, const Expr& /*b*/) { return sin(cast<double>(a)); };
  EXPECT_TRUE(throws("cannot call sin_f64", [&] { results(integers, sine, "vulkan"); }));
}

TEST_P(Spirv, PackingLosesNothingAndNamesLeaveNoTrace) {
  const auto compiled = [&](const std::string& name) {
    const Var x(name + "x"), block, thread;
    const ImageParam input(Float(32), 1, name);
    Func func;
    func(x) = input(x) * -3.5F + input(x + 1);
    func.gpu_tile(x, block, thread, 32);
    return lowered(func, target());
  };
  const std::string source = compiled("a").source, packed = SpirvPacking::pack(source);
  EXPECT_LT(packed.size(), source.size() / 2);
  EXPECT_TRUE(SpirvPacking::unpack(packed) == source);
  EXPECT_EQ(compiled("a").code_hash, compiled("z").code_hash);
}

INSTANTIATE_TEST_SUITE_P(, Spirv, testing::Values("vulkan"),
                         [](const auto& backend) { return backend.param; });

}  // namespace
}  // namespace sylvite::test
