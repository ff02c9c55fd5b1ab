// The table's instructions on pairs of 16-bit floats, and those that span a warp.
#include "generators/compiler/instruction_table.h"

namespace sylvite::instructions {
namespace {

using namespace Halide;

// The portable forms of one 16-bit type.
struct HalfFormat {
  std::string name;  // As PTX has it.
  uint32_t infinity;

  [[nodiscard]] Expr widened(const Expr& pair, const Expr& half) const {
    const Expr bits = (pair >> cast<uint32_t>(16 * half)) & 0xffff;
    return reinterpret<float>(name == "bf16" ? bits << 16 : widen_half.portable({bits})[0]);
  }

  [[nodiscard]] Expr rounded(const Expr& value) const {
    const Expr bits = reinterpret<uint32_t>(value);
    if (name == "f16") return narrow_to_half.portable({bits})[0];
    return select((bits & 0x7fffffff) > 0x7f800000, Expr(0x7fc0U),
                  (bits + 0x7fff + ((bits >> 16) & 1)) >> 16);
  }
};

// The pair whose halves are `half(0)` and `half(1)`.
template <class Half>
Expr pair_of(const Half& half) {
  return half(0) | (half(1) << 16);
}

Expr half_bits(const Expr& pair, int half) { return (pair >> (16 * half)) & 0xffff; }

// Element (g + 8 * i, 2 * t + j) of A times the transpose of B, for the lane 4 * g + t.
Expr product_element(const HalfFormat& format, const std::vector<LaneValue>& operands,
                     const Expr& lane, int i, int j) {
  const RDom k(0, 8, "k");
  const auto term = [&](int block) {
    const Expr a = operands[i + 2 * block](lane / 4 * 4 + k / 2);
    const Expr b = operands[4 + block](4 * (2 * (lane % 4) + j) + k / 2);
    return format.widened(a, k % 2) * format.widened(b, k % 2);
  };
  return sum(term(0) + term(1));
}

Instruction across_warp(const std::string& name, const std::vector<Type>& results,
                        const std::vector<Type>& operands, const std::string& ptx,
                        int least_capability, Instruction::WarpForm portable) {
  Instruction instruction{
      name, results, operands, {}, ptx, least_capability, Instruction::Lanes::all};
  instruction.across_lanes = std::move(portable);
  return instruction;
}

PairInstructions pair_instructions(const HalfFormat& format) {
  using Values = Instruction::Values;
  const Type word = UInt(32), real = Float(32);
  const std::string type = format.name + "x2";
  const auto entry = [&](const std::string& name, const std::vector<Type>& operands,
                         const std::string& ptx, int least_capability, Instruction::Form portable) {
    return Instruction{name + "_" + type,   {word}, operands,
                       std::move(portable), ptx,    least_capability};
  };
  // The lesser or the greater of two halves, or `a` if that is a NaN.
  const auto extreme = [format](bool greater) {
    return [format, greater](const Values& x) -> Values {
      return {pair_of([&](int i) {
        const Expr a = format.widened(x[0], i), b = format.widened(x[1], i);
        const Expr is_number = (half_bits(x[0], i) & 0x7fff) <= Expr(format.infinity);
        return select(is_number && (greater ? a < b : a > b), half_bits(x[1], i),
                      half_bits(x[0], i));
      })};
    };
  };

  return {entry("round", {real, real}, "cvt.rn." + type + ".f32 %0, %2, %1", 80,
                [format](const Values& x) -> Values {
                  return {pair_of([&](int i) { return format.rounded(x[i]); })};
                }),
          entry("multiply_add", {word, word, word}, "fma.rn." + type + " %0, %1, %2, %3", 80,
                [format](const Values& x) -> Values {
                  return {pair_of([&](int i) {
                    return format.rounded(format.widened(x[0], i) * format.widened(x[1], i) +
                                          format.widened(x[2], i));
                  })};
                }),
          entry("magnitude", {word}, "abs." + type + " %0, %1", 80,
                [](const Values& x) -> Values { return {x[0] & 0x7fff7fff}; }),
          entry("min", {word, word}, "min.NaN." + type + " %0, %1, %2", 80, extreme(false)),
          entry("max", {word, word}, "max.NaN." + type + " %0, %1, %2", 80, extreme(true)),
          entry("clamp_magnitude", {word, word}, "min.NaN.xorsign.abs." + type + " %0, %1, %2", 86,
                [format](const Values& x) -> Values {
                  return {pair_of([&](int i) {
                    const Expr value = half_bits(x[0], i), size = value & 0x7fff;
                    const Expr limited = min(size, half_bits(x[1], i)) | (value & 0x8000);
                    return select(size > Expr(format.infinity), value, limited);
                  })};
                }),
          across_warp("matrix_product_" + format.name, {real, real, real, real},
                      {word, word, word, word, word, word, real, real, real, real},
                      "mma.sync.aligned.m16n8k16.row.col.f32." + format.name + "." + format.name +
                          ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%10, %11, %12, %13}",
                      80, [format](const std::vector<LaneValue>& x, const Expr& lane) {
                        Values sums;
                        for (int i = 0; i < 4; ++i) {
                          sums.push_back(x[6 + i](lane) +
                                         product_element(format, x, lane, i / 2, i % 2));
                        }
                        return sums;
                      })};
}

// `dot` multiplies what two registers hold, and adds that up.
Instruction integer_product(const std::string& name, const std::string& mnemonic,
                            const std::function<Expr(const Expr&, const Expr&)>& dot) {
  return across_warp(
      name, std::vector<Type>(4, UInt(32)), std::vector<Type>(10, UInt(32)),
      mnemonic + " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%10, %11, %12, %13}", 80,
      [dot](const std::vector<LaneValue>& x, const Expr& lane) {
        Instruction::Values sums;
        for (int i = 0; i < 4; ++i) {
          const RDom k(0, 4, "k");
          const auto term = [&](int block) {
            return dot(x[i / 2 + 2 * block](lane / 4 * 4 + k),
                       x[4 + block](4 * (2 * (lane % 4) + i % 2) + k));
          };
          sums.push_back(x[6 + i](lane) + sum(term(0) + term(1)));
        }
        return sums;
      });
}

// One vote for each bit. PTX has a `match` too, but that takes a turn for each different value. A
// lane whose bit is clear inverts the vote, as -vote - 1. The assembler must not know that `ones`
// is -1, so that this runs on the multiplier and leaves the busier integer unit to the votes.
std::string votes_on_byte() {
  std::string ptx =
      "{.reg .pred is_set; .reg .b32 bit, ones, upper, agree<8>;"
      " mov.u32 ones, %lanemask_lt; mov.u32 upper, %lanemask_ge; or.b32 ones, ones, upper;";
  for (int bit = 0; bit < 8; ++bit) {
    const std::string agree = "agree" + std::to_string(bit);
    ptx += " and.b32 bit, %1, " + std::to_string(1 << bit) + "; setp.ne.b32 is_set, bit, 0;";
    ptx += Internal::replace_all(
        " vote.sync.ballot.b32 AGREE, is_set, -1; @!is_set mad.lo.s32 AGREE, AGREE, ones, ones;",
        "AGREE", agree);
  }
  return ptx +
         " lop3.b32 agree0, agree0, agree1, agree2, 0x80;"
         " lop3.b32 agree0, agree0, agree3, agree4, 0x80;"
         " lop3.b32 agree0, agree0, agree5, agree6, 0x80; and.b32 %0, agree0, agree7;}";
}

const HalfFormat float16_format{"f16", 0x7c00};

}  // namespace

const PairInstructions float16_pairs = pair_instructions(float16_format);
const PairInstructions bfloat16_pairs = pair_instructions({"bf16", 0x7f80});

const Instruction greater_halves{"greater_halves",
                                 {UInt(32)},
                                 {UInt(32), UInt(32)},
                                 [](const Instruction::Values& x) -> Instruction::Values {
                                   return {pair_of([&](int i) {
                                     const Expr a = half_bits(x[0], i);
                                     return select(a > half_bits(x[1], i) && a <= 0x7c00,
                                                   Expr(0xffffU), Expr(0U));
                                   })};
                                 },
                                 "set.gt.u32.f16x2 %0, %1, %2"};

const Instruction matrix_product_in_float16 = across_warp(
    "matrix_product_in_f16", {UInt(32), UInt(32)}, std::vector<Type>(8, UInt(32)),
    "mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3, %4, %5}, {%6, %7}, "
    "{%8, %9}",
    80, [](const std::vector<LaneValue>& x, const Expr& lane) {
      Instruction::Values sums;
      for (int i = 0; i < 2; ++i) {
        const Expr start = x[6 + i](lane);
        sums.push_back(pair_of([&](int j) {
          return float16_format.rounded(float16_format.widened(start, j) +
                                        product_element(float16_format, x, lane, i, j));
        }));
      }
      return sums;
    });

const Instruction matrix_product_of_bytes =
    integer_product("matrix_product_of_bytes", "mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32",
                    [](const Expr& a, const Expr& b) {
                      return cast<uint32_t>(dot_4_uint8.portable({a, b, 0})[0]);
                    });

const Instruction matrix_product_of_bits = integer_product(
    "matrix_product_of_bits", "mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc",
    [](const Expr& a, const Expr& b) { return popcount(a & b); });

const Instruction read_lane = with_spirv_form(across_warp(
    "read_lane", {UInt(32)}, {UInt(32), Int(32)}, "shfl.sync.idx.b32 %0, %1, %2, 31, -1", 75,
    [](const std::vector<LaneValue>& x, const Expr& lane) -> Instruction::Values {
      return {x[0](unsafe_promise_clamped(x[1](lane), 0, 31))};
    }));

const Instruction match_byte = with_spirv_form(
    across_warp("match_byte", {UInt(32)}, {UInt(32)}, votes_on_byte(), 75,
                [](const std::vector<LaneValue>& x, const Expr& lane) -> Instruction::Values {
                  const RDom other(0, 32, "other");
                  return {sum(cast<uint32_t>(x[0](other) == x[0](lane)) << cast<uint32_t>(other))};
                }));

}  // namespace sylvite::instructions
