// An instruction that some targets have, beside the portable form that the others use.
#pragma once

#include <Halide.h>

#include <functional>
#include <string>
#include <vector>

namespace sylvite {

// A value that each lane of a warp has its own of, as a function of the lane's number.
using LaneValue = std::function<Halide::Expr(const Halide::Expr& lane)>;

struct Instruction {
  using Values = std::vector<Halide::Expr>;
  using Form = std::function<Values(const Values& operands)>;
  // Gives the results of one lane, from the operands of any.
  using WarpForm =
      std::function<Values(const std::vector<LaneValue>& operands, const Halide::Expr& lane)>;
  // Whether every lane of a warp must reach the instruction together.
  enum class Lanes { any, all };

  std::string name;
  // Several results must be an even number of 32-bit values.
  std::vector<Halide::Type> results;
  std::vector<Halide::Type> operands;
  Form portable;

  // For CUDA and NVIDIA's OpenCL. As in inline assembly, %0, %1 and so on are the results and then
  // the operands. It is empty if only `llvm` gives the instruction, or if NVIDIA has none.
  std::string ptx{};
  int least_capability = 75;  // 80 for sm_80.
  Lanes lanes = Lanes::any;

  // If LLVM has an intrinsic, CUDA uses that in place of `ptx`, so that LLVM can optimise round it.
  struct Intrinsic {
    std::string name;
    Form operands{};  // Needed only if they differ from the instruction's.
  } llvm{};

  // The names of built-in functions, which every device of that back end has.
  std::string opencl{};
  std::string metal{};

  // The portable form of an instruction whose lanes exchange values, in place of `portable`. It has
  // to reach the other lanes' operands, so a GPU's thread cannot run it.
  WarpForm across_lanes{};

  // For an instruction that accesses memory which other threads change meanwhile. Its first operand
  // is a *place*: an element of an input or of a stored Func, whose address the finisher gives it.
  // Halide takes that for a plain read, so the instruction must be evaluated exactly once, and
  // something must use its result. One that writes must be the whole definition of a stored Func.
  struct Access {
    enum class Memory { none, device, shared };
    Memory memory = Memory::none;
    std::string opencl{};  // Statements that set r0, from the pointer a0 and from a1, a2 and so on.
    Form written{};        // What the portable form leaves in the place, if it changes it.
    bool waits = false;    // Whether it waits for another block.
  } access{};
  [[nodiscard]] bool takes_place() const { return access.memory != Access::Memory::none; }
  // Whether a GPU must be NVIDIA's, because lanes work together or because a block waits.
  [[nodiscard]] bool needs_nvidia() const {
    return across_lanes || access.waits || (takes_place() && lanes == Lanes::all);
  }

  // Whether spirv/instructions.cpp has a form of it, which Vulkan then takes.
  bool in_spirv = false;

  // Generated code calls the instruction by this name, and a finisher then replaces or defines it.
  // A call returns at most 64 bits, so there is one `part` for each pair of several results.
  // NVIDIA's assembler merges the parts into one instruction again.
  [[nodiscard]] std::string call_name(int part = 0) const;
  [[nodiscard]] int parts() const { return (static_cast<int>(results.size()) + 1) / 2; }
  [[nodiscard]] Halide::Type call_type() const {
    return results.size() == 1 ? results[0] : Halide::UInt(64);
  }

  // Lets `called_as` find the instruction, which must last as long as the process.
  void enrol() const;
  // The enrolled instruction with this call name or intrinsic, or null. It also sets `part`.
  static const Instruction* called_as(const std::string& function, int* part = nullptr);
};

inline Instruction with_spirv_form(Instruction instruction) {
  instruction.in_spirv = true;
  return instruction;
}

}  // namespace sylvite
