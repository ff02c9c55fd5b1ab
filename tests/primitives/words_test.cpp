// The primitives that work on one thread's values. Each starts with the example in its header.
#include <algorithm>
#include <bitset>
#include <cmath>

#include "generators/primitives/byte_distance.h"
#include "generators/primitives/divisor.h"
#include "generators/primitives/fixed_point.h"
#include "generators/primitives/hamming.h"
#include "generators/primitives/nibble_counts.h"
#include "generators/primitives/packed.h"
#include "generators/primitives/real.h"
#include "tests/compiler/model.h"

namespace sylvite::test {
namespace {

Comparison::Model always(uint32_t result) {
  return [result](const Bits& /*operands*/) { return result; };
}

Expr as_float(const Expr& word) { return reinterpret<float>(word); }

FourBytes each_of_four(const Exprs& words, const std::function<Expr(const Expr&)>& convert) {
  FourBytes bytes;
  for (int i = 0; i < 4; ++i) bytes.at(i) = convert(cast<int>(words[i]));
  return bytes;
}

uint32_t packed_model(const Bits& x) {
  uint32_t word = 0;
  for (int i = 3; i >= 0; --i) word = word * 256 + std::clamp(static_cast<int>(x[i]), 0, 255);
  return word;
}

TEST_P(OnDevice, PackedBytes) {
  const Machine m = machine();
  Comparison all(target());
  const auto pack = [&](const Exprs& x) { return pack_bytes({x[0], x[1], x[2], x[3]}, m); };
  const auto pick = [](const Exprs& x) { return byte_of(x[0], cast<int>(x[1])); };
  const auto unaligned = [&](const Exprs& x) { return unaligned_word(x[0], x[1], x[2], m); };
  all.add("pack_bytes", {only(1), only(2), only(3), only(4)}, pack, always(0x04030201));
  all.add("byte_of", {only(0x04030201), only(2)}, pick, always(3));
  all.add("unaligned_word", {only(0x04030201), only(0x08070605), only(1)}, unaligned,
          always(0x05040302));

  const std::vector<Draw> bytes(4, integers(0, 255));
  all.add("pack_bytes", bytes, pack, packed_model);
  all.add(
      "pack_row_bytes", bytes,
      [&](const Exprs& x) {
        return pack_row_bytes(each_of_four(x, [&](const Expr& v) { return narrow(8, v, m); }), m);
      },
      packed_model);
  all.add(
      "pack_saturated", std::vector<Draw>(4, integers(-300, 600)),
      [&](const Exprs& x) {
        return pack_saturated(each_of_four(x, [&](const Expr& v) { return to_saturate(v, m); }), m);
      },
      packed_model);
  const auto picked = [](const Bits& x) { return byte_in(x[0], static_cast<int>(x[1] % 4)); };
  all.add("byte_of", {any_word, integers(0, 3)}, pick, picked);
  all.add(
      "byte_in_row", {any_word, integers(0, 99)},
      [&](const Exprs& x) { return byte_in_row(x[0], cast<int>(x[1]), m); }, picked);
  all.add("unaligned_word", {any_word, any_word, integers(0, 3)}, unaligned,
          [](const Bits& x) { return (uint64_t{x[1]} << 32 | x[0]) >> 8 * x[2]; });
  all.add(
      "shift_in", {any_word, any_word, integers(0, 31)},
      [&](const Exprs& x) { return shift_in(x[0], x[1], x[2], m); },
      [](const Bits& x) { return (uint64_t{x[0]} << 32 | x[1]) << x[2] >> 32; });
  all.add(
      "shift_in_sign", {any_word, any_float},
      [&](const Exprs& x) { return shift_in_sign(x[0], as_float(x[1]), m); },
      [](const Bits& x) { return x[0] * 2 + (std::signbit(float_of(x[1])) ? 1 : 0); });
  all.check();
}

TEST_P(OnDevice, FixedPoint) {
  const Machine m = machine();
  Comparison all(target());
  const auto short_of = [&](const Expr& word) { return as_short(cast<int>(word), m); };
  const auto value = [](uint32_t word) { return static_cast<int>(word); };
  // libjpeg's luma comes first. The others take each kind of dot product.
  for (const std::array<int, 4> weights : {std::array{19595, 38470, 7471, 0},
                                           {-11059, -21709, 32767, -32768},
                                           {1, 127, 0, 9},
                                           {-128, 127, -1, 3},
                                           {255, 128, 0, 1}}) {
    all.add(
        "dot_bytes with " + testing::PrintToString(weights), {any_word},
        [&](const Exprs& x) { return dot_bytes(x[0], weights, 32768, m); },
        [weights](const Bits& x) {
          int sum = 32768;
          for (int i = 0; i < 4; ++i) sum += weights.at(i) * byte_in(x[0], i);
          return sum;
        });
  }
  const Draw sample = integers(-4096, 4095);
  all.add(
      "dot_shorts", {sample, sample},
      [&](const Exprs& x) {
        return dot_shorts({short_of(x[0]), short_of(x[1])}, {-32768, 9633}, 77, m);
      },
      [=](const Bits& x) { return 77 - 32768 * value(x[0]) + 9633 * value(x[1]); });
  // The weights of libjpeg's conversion to RGB.
  for (const std::array<int, 2> weights : {std::array{91881, 0}, {116130, 0}, {-22554, -46802}}) {
    all.add(
        "mix_shorts with " + testing::PrintToString(weights), {sample, sample},
        [&](const Exprs& x) {
          return mix_shorts(short_of(x[0]), weights[0], short_of(x[1]), weights[1], m);
        },
        [=](const Bits& x) {
          const double sum = value(x[0]) * weights[0] + value(x[1]) * weights[1];
          return static_cast<int>(std::floor(sum / 65536 + 0.5));
        });
  }
  all.add(
      "round_times", {floats(-128, 127), integers(0, 255)},
      [&](const Exprs& x) { return round_times(as_float(x[0]), short_of(x[1]), m); },
      [](const Bits& x) { return std::lrint(float_of(x[0])) * x[1]; });
  all.add(
      "upper_half", {any_word}, [&](const Exprs& x) { return upper_half(cast<int>(x[0]), m); },
      [](const Bits& x) { return bits_of(static_cast<int16_t>(half_in(x[0], 1))); });
  for (const uint32_t by : {1U, 3U, 64U, 641U, 0x7fffffffU}) {
    const auto shift = static_cast<uint32_t>(std::ceil(std::log2(by)));
    const auto multiplier = static_cast<uint32_t>(((uint64_t{1} << (31 + shift)) + by - 1) / by);
    all.add(
        "division by " + std::to_string(by),
        {integers(0, INT32_MAX), only(by), only(multiplier), only(shift)},
        [&](const Exprs& x) { return Divisor{x[1], x[2], x[3]}.divide(x[0], m); },
        [](const Bits& x) { return x[0] / x[1]; });
  }
  all.check();
}

TEST_P(OnDevice, RealNumbers) {
  const Machine m = machine();
  Comparison all(target());
  for (const Element type : {Element::f16, Element::bf16}) {
    const HalfModel model = type == Element::f16 ? float16_model : bfloat16_model;
    const std::string of_type = type == Element::f16 ? " of float16" : " of bfloat16";
    all.add(
        "to_real" + of_type, {integers(0, 0xffff)},
        [&](const Exprs& x) { return to_real(cast<uint16_t>(x[0]), type, m); },
        [model](const Bits& x) { return bits_of(static_cast<float>(model.value(x[0]))); },
        as_floats());
    all.add(
        "to_stored" + of_type, {any_float},
        [&](const Exprs& x) { return to_stored(as_float(x[0]), type, m); },
        [model](const Bits& x) { return model.rounded(float_of(x[0])); }, model.as_pairs());
    all.add(
        "holds_nan" + of_type, {integers(0x7b00, 0x8000)},
        [&](const Exprs& x) { return holds_nan(cast<uint16_t>(x[0]), type); },
        [model](const Bits& x) { return std::isnan(model.value(x[0])); });
  }
  all.add(
      "clamp_magnitude", {any_float, floats(0, 100)},
      [&](const Exprs& x) { return clamp_magnitude(as_float(x[0]), as_float(x[1]), m); },
      [](const Bits& x) {
        return bits_of(std::clamp(float_of(x[0]), -float_of(x[1]), float_of(x[1])));
      },
      as_floats());
  const auto add_function = [&](const char* name, const Draw& draw,
                                Expr (*form)(const Expr&, const Machine&), float (*model)(float)) {
    all.add(
        name, {draw}, [&](const Exprs& x) { return form(as_float(x[0]), m); },
        [model](const Bits& x) { return bits_of(model(float_of(x[0]))); }, as_floats(5e-6F));
  };
  add_function("magnitude", floats(-9, 9), magnitude, [](float x) { return std::abs(x); });
  add_function("quick_exp", floats(-20, 0), quick_exp, [](float x) { return std::exp(x); });
  add_function("quick_log", floats(2, 1000), quick_log, [](float x) { return std::log(x); });
  add_function("quick_inverse", floats(1, 1000), quick_inverse, [](float x) { return 1 / x; });
  all.check();
}

// The operands are one descriptor and then the other.
void add_hamming(Comparison& all, const Machine& m, const std::vector<Draw>& operands, int adders) {
  const auto words = static_cast<std::ptrdiff_t>(operands.size() / 2);
  all.add(
      "hamming_distance with " + std::to_string(adders) + " adders", operands,
      [&](const Exprs& x) {
        return hamming_distance(adder_terms({x.begin(), x.begin() + words}),
                                adder_terms({x.begin() + words, x.end()}), adders, 3, Expr(5U), m);
      },
      [words](const Bits& x) {
        std::size_t distance = 0;
        for (int i = 0; i < words; ++i) distance += std::bitset<32>(x[i] ^ x[words + i]).count();
        return 5 + 8 * distance;
      });
}

// The operands are a zero, and then two words of each of the three vectors.
void add_contrast(Comparison& all, const Machine& m, bool squared) {
  std::vector<Draw> operands(7, any_word);
  operands[0] = only(0);
  all.add(
      squared ? "squared contrast" : "absolute contrast", operands,
      [&](const Exprs& x) {
        const ByteContrast contrast({{x[1], x[3], x[5]}, {x[2], x[4], x[6]}}, x[0], m);
        return squared ? contrast.squared() : contrast.absolute();
      },
      [squared](const Bits& x) {
        int contrast = 0;
        for (int i = 0; i < 8; ++i) {
          const auto at = [&](int vector) { return byte_in(x[1 + 2 * vector + i / 4], i % 4); };
          const int a = std::abs(at(0) - at(1)), c = std::abs(at(2) - at(1));
          contrast += squared ? a * a - c * c : a - c;
        }
        return contrast;
      });
}

TEST_P(OnDevice, Distances) {
  Comparison all(target());
  const Draw zero = only(0);
  add_hamming(all, machine(), {only(0b110), only(0b011), only(0b010), zero, zero, zero, zero, zero},
              0);
  add_hamming(all, machine(), std::vector<Draw>(4, any_word), 1);
  for (const int adders : {0, 9})
    add_hamming(all, machine(), std::vector<Draw>(32, any_word), adders);
  for (const bool squared : {false, true}) add_contrast(all, machine(), squared);
  all.check();
}

TEST(NibbleCounts, CountEachValueOnItsOwn) {
  Comparison all(target_for("cpu"));
  // The operands are the nibble that is asked for, and then those that are counted.
  const std::vector<Draw> nibbles(6, integers(0, 15));
  const auto times_met = [](const Bits& x, uint32_t nibble) {
    return std::count(x.begin() + 1, x.end(), nibble);
  };
  for (const bool wide : {false, true}) {
    const auto counts = [wide](const Exprs& x) {
      NibbleCounts so_far{Expr(0U), Expr(0U), wide};
      for (std::size_t i = 1; i < x.size(); ++i) so_far = so_far.with_another(x[i]);
      return so_far;
    };
    all.add(
        "of", nibbles, [&](const Exprs& x) { return counts(x).of(x[0]) & 15; },
        [=](const Bits& x) { return times_met(x, x[0]); });
    all.add(
        "pair", nibbles, [&](const Exprs& x) { return counts(x).pair(cast<int>(x[0] % 8)); },
        [=](const Bits& x) { return times_met(x, x[0] % 8) + 65536 * times_met(x, x[0] % 8 + 8); });
  }
  all.check();
}

}  // namespace
}  // namespace sylvite::test
