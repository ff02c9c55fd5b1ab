// Comparing vectors of bytes that are packed four to a uint32.
#pragma once

#include <Halide.h>

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "generators/common/intrinsics.h"

namespace sylvite {

// The same word of three vectors a, b and c.
using WordTriple = std::array<Halide::Expr, 3>;

// Gives distance(a, b) - distance(c, b), exactly, for vectors of up to 256 bytes.
class ByteContrast {
 public:
  using Expr = Halide::Expr;

  // `zero` is a uint32 whose value the compilers do not know.
  ByteContrast(std::vector<WordTriple> words, Expr zero, const Halide::Target& target)
      : words_(std::move(words)), zero_(std::move(zero)), target_(target) {}

  [[nodiscard]] Expr absolute() const {
    const auto distance = [&](int vector) { return sum("vabsdiff4_u32_u32_u32_add", vector, 1); };
    return on_nvidia_else(distance(0) - distance(2),
                          in_floats([](const Expr& step) { return Halide::abs(step); }));
  }

  [[nodiscard]] Expr squared() const {
    const auto dot = [&](int left, int right) { return sum("dp4a_u32_u32", left, right); };
    return on_nvidia_else(dot(0, 0) - dot(2, 2) + 2 * (dot(2, 1) - dot(0, 1)),
                          in_floats([](const Expr& step) { return step * step; }));
  }

 private:
  [[nodiscard]] Expr on_nvidia_else(const Expr& from_sums, const Expr& portable) const {
    if (target_.is_cuda()) return from_sums;
    return target_.in_opencl("mov_b32", {from_sums}, Halide::cast<int>(portable));
  }

  // One PTX instruction for each word. It means nothing on other GPUs.
  [[nodiscard]] Expr sum(const std::string& mnemonic, int left, int right) const {
    Expr total = Halide::cast<int>(zero_);  // Not all of them take a constant.
    for (const WordTriple& word : words_) {
      total = target_.on_nvidia(mnemonic, {word[left], word[right], total}, 0);
    }
    return total;
  }

  // A byte plus a power of two, as a float. With that power in a register, and not a second
  // constant, the AND and the OR are one instruction.
  [[nodiscard]] Expr raised(const Expr& word, int byte) const {
    const Expr half = byte < 2 ? word : word >> 16;
    return Halide::reinterpret<float>(byte % 2 == 0 ? (half & 0xff) | (zero_ + 0x4b000000)
                                                    : (half & 0xff00) | (zero_ + 0x47000000));
  }

  // A GPU has more units for floats than for integers.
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
  Intrinsics target_;
};

}  // namespace sylvite
