// All that a primitive or a decomposition may know of its target: named capabilities, and a way to
// run an entry of the instruction table.
#pragma once

#include <Halide.h>

#include "generators/compiler/instruction.h"
#include "generators/shared/backend.h"

namespace sylvite {

// Throws for a GPU API that sylvite has no back end for, and for more than one.
const BackendTraits& backend_of(const Halide::Target& target);

// The least compute capability that NVIDIA's GPUs need for code made for the target.
int cuda_capability_of(const Halide::Target& target);

class Machine {
 public:
  explicit Machine(const Halide::Target& target);

  // Whether 8-bit and 16-bit values are cheaper than 32-bit ones, as in a CPU's vectors. A GPU
  // gives every value a 32-bit register, and works on bytes four to a word.
  [[nodiscard]] bool has_narrow_lanes() const { return !backend_->runs_in_blocks; }
  // Whether a branch round a single element is cheap. It is for a GPU's thread, but in a CPU's
  // vector it becomes a masked access.
  [[nodiscard]] bool has_scalar_branches() const { return backend_->runs_in_blocks; }
  // Whether a weighted sum of bytes is quickest as a dot product on the words that hold them. It is
  // where there is an instruction for that, or no narrow lanes to unpack the bytes into.
  [[nodiscard]] bool prefers_byte_dot_products() const { return backend_->runs_in_blocks; }
  // Whether a warp's lanes run side by side, each keeping its own registers from step to step.
  [[nodiscard]] bool has_warps() const { return backend_->runs_in_blocks; }
  [[nodiscard]] bool has_64_bit_types() const { return backend_->has_64_bit_types; }
  [[nodiscard]] bool has_float16_conversions() const { return converts_halves_; }

  // Whether every device of the target has NVIDIA's instruction.
  [[nodiscard]] bool has(const Instruction& instruction) const;
  // Whether some devices have it. One OpenCL source serves all vendors, and holds both forms.
  [[nodiscard]] bool may_have(const Instruction& instruction) const;

  // The instruction where the device has it, and its portable form elsewhere. These throw if the
  // operands do not have the table's types.
  [[nodiscard]] Instruction::Values run_all(const Instruction& instruction,
                                            const Instruction::Values& operands) const;
  [[nodiscard]] Halide::Expr run(const Instruction& instruction,
                                 const Instruction::Values& operands) const;
  // For an instruction whose lanes exchange values: the results of `lane`. A GPU must have the
  // instruction, and `lane` must there be the thread's own.
  [[nodiscard]] Instruction::Values run_in_warp(const Instruction& instruction,
                                                const std::vector<LaneValue>& operands,
                                                const Halide::Expr& lane) const;

 private:
  const BackendTraits* backend_;
  int capability_;
  bool converts_halves_;
};

}  // namespace sylvite
