// Division by a value known at run time, as a multiplication. runtime/core/divisor.h passes it.
#pragma once

#include <Halide.h>

#include <string>

#include "generators/compiler/instruction_table.h"
#include "generators/compiler/machine.h"
#include "generators/compiler/signature.h"

namespace sylvite {

struct Divisor {
  Halide::Expr value, multiplier, shift;

  template <class Generator>
  void declare(Signature<Generator>& add, const std::string& name) {
    add.scalar(value, name, Halide::UInt(32));
    add.scalar(multiplier, name + "_multiplier", Halide::UInt(32));
    add.scalar(shift, name + "_shift", Halide::UInt(32));
  }

  // `index` is a uint32 below 2^31.
  [[nodiscard]] Halide::Expr divide(const Halide::Expr& index, const Machine& machine) const {
    return machine.run(instructions::multiply_high, {2 * index, multiplier}) >> (shift & 31);
  }
};

}  // namespace sylvite
