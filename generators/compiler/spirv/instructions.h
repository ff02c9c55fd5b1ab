// The SPIR-V of the entries of the instruction table that are marked `in_spirv`.
#pragma once

#include "generators/compiler/instruction.h"
#include "generators/compiler/spirv/builder.h"

namespace sylvite::spirv {

// Appends the instruction, and gives its result. If it takes a place, the first operand is a
// pointer to that.
Id emit_instruction(Builder& builder, const Instruction& instruction, const Words& operands);

}  // namespace sylvite::spirv
