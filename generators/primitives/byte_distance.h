// Comparing vectors of bytes that are packed four to a uint32.
#pragma once

#include <Halide.h>

#include <array>
#include <utility>
#include <vector>

#include "generators/compiler/instruction_table.h"
#include "generators/compiler/machine.h"

namespace sylvite {

// The same word of three vectors a, b and c.
using WordTriple = std::array<Halide::Expr, 3>;

// Gives distance(a, b) - distance(c, b), exactly, for vectors of up to 256 bytes.
class ByteContrast {
 public:
  using Expr = Halide::Expr;

  // `zero` is a uint32 argument that is 0 at run time. No compiler can fold it, so a constant that
  // is added to it stays in a register.
  ByteContrast(std::vector<WordTriple> words, Expr zero, const Machine& machine)
      : words_(std::move(words)), zero_(std::move(zero)), machine_(machine) {}

  [[nodiscard]] Expr absolute() const {
    const auto distance = [&](int vector) {
      return sum(instructions::add_byte_distances, vector, 1);
    };
    return fastest(distance(0) - distance(2),
                   in_floats([](const Expr& step) { return Halide::abs(step); }));
  }

  [[nodiscard]] Expr squared() const {
    const auto dot = [&](int left, int right) {
      return sum(instructions::dot_4_uint8, left, right);
    };
    return fastest(dot(0, 0) - dot(2, 2) + 2 * (dot(2, 1) - dot(0, 1)),
                   in_floats([](const Expr& step) { return step * step; }));
  }

 private:
  [[nodiscard]] Expr fastest(const Expr& from_sums, const Expr& from_floats) const {
    if (machine_.has(instructions::dot_4_uint8)) return from_sums;
    return machine_.run(instructions::prefer_on_nvidia,
                        {from_sums, Halide::cast<int>(from_floats)});
  }

  // One instruction for each word, on a GPU that has it.
  [[nodiscard]] Expr sum(const Instruction& add, int left, int right) const {
    Expr total = Halide::cast<int>(zero_);  // vabsdiff4 takes no constant operand.
    for (const WordTriple& word : words_)
      total = machine_.run(add, {word[left], word[right], total});
    return total;
  }

  // A byte plus a power of two, as a float. With that power in a register, and not a second
  // constant, the AND and the OR are one instruction.
  [[nodiscard]] Expr raised(const Expr& word, int byte) const {
    const Expr half = byte < 2 ? word : word >> 16;
    return Halide::reinterpret<float>(byte % 2 == 0 ? (half & 0xff) | (zero_ + 0x4b000000)
                                                    : (half & 0xff00) | (zero_ + 0x47000000));
  }

  // Without byte instructions this is quickest, since a GPU has more units for floats than for
  // integers.
  template <class Cost>
  [[nodiscard]] Expr in_floats(const Cost& cost) const {
    const auto distance_to_b = [&](int vector) {
      Expr sum = 0.0F;
      for (const WordTriple& word : words_) {
        for (int byte = 0; byte < 4; ++byte) {
          sum += cost(raised(word[vector], byte) - raised(word[1], byte));
        }
      }
      return sum;
    };
    return distance_to_b(0) - distance_to_b(2);
  }

  std::vector<WordTriple> words_;
  Expr zero_;
  Machine machine_;
};

}  // namespace sylvite
