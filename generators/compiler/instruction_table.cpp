#include "generators/compiler/instruction_table.h"

#include <cmath>

namespace sylvite::instructions {
namespace {

using namespace Halide;
using Values = Instruction::Values;
using Lanes = Instruction::Lanes;

const Type u32 = UInt(32), i32 = Int(32), f32 = Float(32), f64 = Float(64);

Expr byte_at(const Expr& word, int index) { return cast<int>((word >> (8 * index)) & 255); }

// The intrinsic behind NVIDIA's byte permute. Each hex digit of `selector` picks one of the eight
// bytes of the two operands.
Instruction::Intrinsic permute(uint32_t selector) {
  return {"llvm.nvvm.prmt",
          [selector](const Values& x) -> Values { return {x[0], x[1], Expr(selector)}; }};
}

Values high_word_first(const Values& x) { return {x[1], x[0], x[2]}; }

// The weights have the type `weight`, and meet the bytes from `first` on.
Instruction dot_product(const std::string& name, const std::string& mnemonic, const Type& weight,
                        int first) {
  const auto portable = [weight, first](const Values& x) -> Values {
    Expr sum = x[2];
    for (int i = 0; i < 32 / weight.bits(); ++i) {
      sum += byte_at(x[1], first + i) * cast<int>(cast(weight, x[0] >> (weight.bits() * i)));
    }
    return {sum};
  };
  return {name, {i32}, {u32, u32, i32}, portable, mnemonic + " %0, %1, %2, %3"};
}

// This chooses between bits, because Halide takes a select between floats for a `min` or a `max`.
Expr unless_nan(const Expr& value, const Expr& otherwise) {
  const Expr bits = reinterpret<uint32_t>(value);
  return reinterpret<float>(
      select((bits & 0x7fffffff) > 0x7f800000, bits, reinterpret<uint32_t>(otherwise)));
}

Instruction on_cuda_alone(const std::string& name, const std::vector<Type>& operands,
                          const std::string& intrinsic, Instruction::Form portable,
                          int least_capability = 75) {
  return {name, {operands[0]},    operands,   std::move(portable),
          "",   least_capability, Lanes::any, {intrinsic}};
}

// The terms of sin(πx), if `first_power` is 1, or of cos(πx), if it is 0.
Expr taylor_series(const Expr& x, int first_power) {
  const Type type = x.type();
  // Rounding may leave x a little past a half, where the series is still good. A clamp would give x
  // bounds, which Halide would follow through the series at a cost that doubles with each term.
  const Expr limit = Internal::make_const(type, 0.625);
  const Expr limited = select(abs(x) > limit, limit, x);
  const int last_power = (type.bits() == 64 ? 22 : 12) - first_power;
  Expr sum;
  for (int power = last_power; power >= 0; power -= 2) {
    const double sign = power % 4 < 2 ? 1 : -1;
    const Expr term =
        Internal::make_const(type, sign * std::pow(M_PI, power) / std::tgamma(power + 1));
    sum = sum.defined() ? sum * (limited * limited) + term : term;
  }
  return first_power == 0 ? sum : sum * limited;
}

// NVIDIA's unit drops whole turns from the angle by itself.
Instruction of_radians(const std::string& function, int first_power) {
  const auto portable = [first_power](const Values& x) -> Values {
    const Expr half_turns = x[0] * static_cast<float>(M_1_PI);
    return {taylor_series(half_turns - round(half_turns), first_power)};
  };
  return {"quick_" + function, {f32}, {f32}, portable, function + ".approx.ftz.f32 %0, %1"};
}

}  // namespace

const Instruction join_bytes{"join_bytes",
                             {u32},
                             {u32, u32},
                             [](const Values& x) -> Values { return {x[0] | (x[1] << 8)}; },
                             "prmt.b32 %0, %1, %2, 0x0040",
                             75,
                             Lanes::any,
                             permute(0x0040)};

const Instruction join_halves{"join_halves",
                              {u32},
                              {u32, u32},
                              [](const Values& x) -> Values { return {x[0] | (x[1] << 16)}; },
                              "prmt.b32 %0, %1, %2, 0x5410",
                              75,
                              Lanes::any,
                              permute(0x5410)};

const Instruction even_bytes{"even_bytes",
                             {u32},
                             {u32, u32},
                             [](const Values& x) -> Values {
                               const auto pair = [](const Expr& word) {
                                 return (word & 0xff) | ((word >> 8) & 0xff00);
                               };
                               return {pair(x[0]) | (pair(x[1]) << 16)};
                             },
                             "prmt.b32 %0, %1, %2, 25632"};  // 0x6420

const Instruction push_saturated_bytes{"push_saturated_bytes",
                                       {u32},
                                       {i32, i32, u32},
                                       [](const Values& x) -> Values {
                                         const auto byte = [](const Expr& value) {
                                           return cast<uint32_t>(clamp(value, 0, 255));
                                         };
                                         return {(x[2] << 16) | (byte(x[0]) << 8) | byte(x[1])};
                                       },
                                       "cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3"};

// The portable forms shift twice, because one shift by 32 is undefined.
const Instruction funnel_shift_right{
    "funnel_shift_right",
    {u32},
    {u32, u32, u32},
    [](const Values& x) -> Values { return {(x[0] >> x[2]) | ((x[1] << 1) << (31 - x[2]))}; },
    "shf.r.wrap.b32 %0, %1, %2, %3",
    75,
    Lanes::any,
    {"llvm.fshr.i32", high_word_first}};

const Instruction funnel_shift_left{
    "funnel_shift_left",
    {u32},
    {u32, u32, u32},
    [](const Values& x) -> Values { return {(x[1] << x[2]) | ((x[0] >> 1) >> (31 - x[2]))}; },
    "shf.l.wrap.b32 %0, %1, %2, %3",
    75,
    Lanes::any,
    {"llvm.fshl.i32", high_word_first}};

const Instruction permute_bytes{"permute_bytes",
                                {u32},
                                {u32, u32, u32},
                                [](const Values& x) -> Values {
                                  Expr result = Expr(0U);
                                  for (int i = 0; i < 4; ++i) {
                                    const Expr digit = x[2] >> (4 * i);
                                    const Expr word = select((digit & 4) == 0, x[0], x[1]);
                                    result =
                                        result | (((word >> (8 * (digit & 3))) & 255) << (8 * i));
                                  }
                                  return {result};
                                },
                                "prmt.b32 %0, %1, %2, %3"};

// On OpenCL and Metal, Halide's own popcount calls a function that is not there.
const Instruction count_bits{
    "count_bits", {u32},     {u32},      [](const Values& x) -> Values { return {popcount(x[0])}; },
    "",           75,        Lanes::any, {},
    "popcount",   "popcount"};

// The portable form needs 64-bit integers, which Metal lacks.
const Instruction multiply_high =
    with_spirv_form({"multiply_high",
                     {u32},
                     {u32, u32},
                     [](const Values& x) -> Values {
                       return {cast<uint32_t>((cast<uint64_t>(x[0]) * cast<uint64_t>(x[1])) >> 32)};
                     },
                     "",
                     75,
                     Lanes::any,
                     {},
                     "",
                     "mulhi"});

const Instruction dot_4_uint8 = dot_product("dot_4_uint8", "dp4a.u32.u32", UInt(8), 0);
const Instruction dot_4_int8 = dot_product("dot_4_int8", "dp4a.s32.u32", Int(8), 0);
const Instruction dot_low_2_uint16 =
    dot_product("dot_low_2_uint16", "dp2a.lo.u32.u32", UInt(16), 0);
const Instruction dot_low_2_int16 = dot_product("dot_low_2_int16", "dp2a.lo.s32.u32", Int(16), 0);
const Instruction dot_high_2_uint16 =
    dot_product("dot_high_2_uint16", "dp2a.hi.u32.u32", UInt(16), 2);
const Instruction dot_high_2_int16 = dot_product("dot_high_2_int16", "dp2a.hi.s32.u32", Int(16), 2);

const Instruction add_byte_distances{"add_byte_distances",
                                     {i32},
                                     {u32, u32, i32},
                                     [](const Values& x) -> Values {
                                       Expr sum = x[2];
                                       for (int i = 0; i < 4; ++i) {
                                         const Expr a = byte_at(x[0], i), b = byte_at(x[1], i);
                                         sum += max(a, b) - min(a, b);
                                       }
                                       return {sum};
                                     },
                                     "vabsdiff4.u32.u32.u32.add %0, %1, %2, %3"};

const Instruction short_times_byte{
    "short_times_byte",
    {i32},
    {i32, i32},
    [](const Values& x) -> Values { return {cast<int>(cast<int16_t>(x[0])) * x[1]}; },
    "dp2a.lo.s32.u32 %0, %1, %2, 0"};

const Instruction widen_half{
    "widen_half",
    {u32},
    {u32},
    [](const Values& x) -> Values {
      const Expr magnitude = x[0] & 0x7fff;
      const Expr subnormal = reinterpret<uint32_t>(cast<float>(magnitude) * 0x1p-24F);
      const Expr exponent_bias = cast<uint32_t>(select(magnitude >= 0x7c00, 224 << 23, 112 << 23));
      const Expr value = select(magnitude < 0x400, subnormal, (magnitude << 13) + exponent_bias);
      return {value | ((x[0] & 0x8000) << 16)};
    },
    "cvt.f32.f16 %0, %1"};

const Instruction narrow_to_half{
    "narrow_to_half",
    {u32},
    {u32},
    [](const Values& x) -> Values {
      const Expr magnitude = x[0] & 0x7fffffff;
      // Beside 0.5, the last bit of a float32 is worth the smallest float16.
      const Expr subnormal = reinterpret<uint32_t>(reinterpret<float>(magnitude) + 0.5F) & 0x7ff;
      const Expr normal = (magnitude - (112 << 23) + 0xfff + ((magnitude >> 13) & 1)) >> 13;
      const Expr half = select(magnitude > 0x7f800000, Expr(0x7e00U), magnitude < (113 << 23),
                               subnormal, min(normal, 0x7c00));
      return {half | ((x[0] >> 16) & 0x8000)};
    },
    "cvt.rn.f16.f32 %0, %1"};

// Halide's reinterpret calls as_half and as_ushort, which NVIDIA's OpenCL lacks for this type.
// Halide defines the first of these functions, and the OpenCL finisher the second.
const Instruction half_from_bits{
    "half_from_bits",
    {Float(16)},
    {UInt(16)},
    [](const Values& x) -> Values { return {reinterpret(Float(16), x[0])}; },
    "",
    75,
    Lanes::any,
    {},
    "half_from_bits"};

const Instruction half_to_bits{
    "half_to_bits",
    {UInt(16)},
    {Float(16)},
    [](const Values& x) -> Values { return {reinterpret<uint16_t>(x[0])}; },
    "",
    75,
    Lanes::any,
    {},
    "half_to_bits"};

// Halide's abs is a comparison and a select. CUDA folds these into the instruction that uses them.
const Instruction abs_float32 = on_cuda_alone(
    "abs_float32", {f32}, "llvm.fabs.f32", [](const Values& x) -> Values { return {abs(x[0])}; });
const Instruction abs_float64 = on_cuda_alone(
    "abs_float64", {f64}, "llvm.fabs.f64", [](const Values& x) -> Values { return {abs(x[0])}; });

const Instruction quick_exp2 =
    on_cuda_alone("quick_exp2", {f32}, "llvm.nvvm.ex2.approx.ftz.f",
                  [](const Values& x) -> Values { return {exp(x[0] * 0.693147181F)}; });
const Instruction quick_log2 =
    on_cuda_alone("quick_log2", {f32}, "llvm.nvvm.lg2.approx.ftz.f",
                  [](const Values& x) -> Values { return {log(x[0]) * 1.44269504F}; });
const Instruction quick_sin = of_radians("sin", 1);
const Instruction quick_cos = of_radians("cos", 0);
Expr sin_pi_series(const Expr& x) { return taylor_series(x, 1); }
Expr cos_pi_series(const Expr& x) { return taylor_series(x, 0); }
// Halide's fast_inverse is the correctly rounded one, which takes ten instructions and a branch.
const Instruction quick_reciprocal =
    on_cuda_alone("quick_reciprocal", {f32}, "llvm.nvvm.rcp.approx.ftz.f",
                  [](const Values& x) -> Values { return {1 / x[0]}; });

const Instruction min_keeping_nan = on_cuda_alone(
    "min_keeping_nan", {f32, f32}, "llvm.nvvm.fmin.nan.f",
    [](const Values& x) -> Values { return {unless_nan(x[0], min(x[0], x[1]))}; }, 80);
const Instruction max_keeping_nan = on_cuda_alone(
    "max_keeping_nan", {f32, f32}, "llvm.nvvm.fmax.nan.f",
    [](const Values& x) -> Values { return {unless_nan(x[0], max(x[0], x[1]))}; }, 80);

const Instruction clamp_magnitude{
    "clamp_magnitude",
    {u32},
    {u32, u32},
    [](const Values& x) -> Values {
      const Expr too_large = abs(reinterpret<float>(x[0])) > reinterpret<float>(x[1]);
      return {select(too_large, x[1] | (x[0] & Expr(0x80000000U)), x[0])};
    },
    "min.NaN.xorsign.abs.f32 %0, %1, %2",
    86};

const Instruction hide_range{
    "hide_range", {i32}, {i32}, [](const Values& x) { return x; }, "mov.b32 %0, %1"};

const Instruction evaluate_here{
    "evaluate_here",
    {u32},
    {u32},
    [](const Values& x) { return x; },
    "shfl.sync.bfly.b32 %0, %1, 0, 31, -1",
    75,
    Lanes::all,
    {"llvm.nvvm.shfl.sync.bfly.i32", [](const Values& x) -> Values { return {-1, x[0], 0, 31}; }}};

// The assembly does not name the second operand, so NVIDIA's compiler drops the code behind it.
const Instruction prefer_on_nvidia{"prefer_on_nvidia",
                                   {i32},
                                   {i32, i32},
                                   [](const Values& x) -> Values { return {x[1]}; },
                                   "mov.b32 %0, %1"};

}  // namespace sylvite::instructions
