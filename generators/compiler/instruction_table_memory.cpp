// The table's instructions on memory that other threads change meanwhile.
#include "generators/compiler/instruction_table.h"

namespace sylvite::instructions {
namespace {

using namespace Halide;
using Memory = Instruction::Access::Memory;

Instruction on_place(const std::string& name, int bits, int operands, const std::string& ptx,
                     Instruction::Access access, Instruction::Form portable,
                     Instruction::Lanes lanes = Instruction::Lanes::any) {
  Instruction instruction{
      name, {UInt(bits)}, std::vector(operands, UInt(bits)), std::move(portable), ptx};
  instruction.access = std::move(access);
  instruction.lanes = lanes;
  return with_spirv_form(instruction);
}

Instruction::Form operand_at(int index) {
  return [index](const Instruction::Values& x) -> Instruction::Values { return {x[index]}; };
}

Instruction store_of(int bits) {
  const std::string type = ".b" + std::to_string(bits);
  return on_place("store_" + std::to_string(bits), bits, 2,
                  "st.relaxed.gpu.global" + type + " %1, %2; mov" + type + " %0, %2",
                  {Memory::device, "*a0=r0=a1;", operand_at(1)}, operand_at(1));
}

Instruction wait_of(int bits) {
  const std::string type = ".b" + std::to_string(bits);
  const std::string ptx = "{.reg .pred is_early; .reg " + type + " word, seen;" +
                          " again: ld.relaxed.gpu.global" + type + " word, %1;" + " and" + type +
                          " seen, word, %2; setp.ne" + type + " is_early, seen, %3;" +
                          " @is_early bra again; mov" + type + " %0, word;}";
  return on_place("wait_" + std::to_string(bits), bits, 3, ptx,
                  {Memory::device, "do r0=*a0; while((r0&a1)!=a2);", {}, true}, operand_at(0));
}

}  // namespace

const Instruction load_32 = on_place("load_32", 32, 1, "ld.relaxed.gpu.global.b32 %0, %1",
                                     {Memory::device, "r0=*a0;"}, operand_at(0));
const Instruction store_32 = store_of(32), store_64 = store_of(64);
const Instruction wait_32 = wait_of(32), wait_64 = wait_of(64);

// OpenCL has no increment that wraps. But the thread that gets `last` is the last to take a ticket.
const Instruction take_ticket = on_place("take_ticket", 32, 2, "atom.global.inc.u32 %0, %1, %2",
                                         {Memory::device, "r0=atomic_inc(a0);if(r0==a1)*a0=0;",
                                          [](const Instruction::Values& x) -> Instruction::Values {
                                            return {select(x[0] == x[1], 0, x[0] + 1)};
                                          }},
                                         operand_at(0));

// The warp's barriers cost nothing where its lanes are together. An atomic addition by one lane
// would need a branch and a shuffle.
const Instruction advance_cursor = on_place(
    "advance_cursor", 32, 3,
    "{.reg .pred moves; .reg .b32 old, new; ld.volatile.shared.b32 old, %1; bar.warp.sync -1;"
    " add.u32 new, old, %2; setp.eq.b32 moves, %3, 0; @moves st.volatile.shared.b32 %1, new;"
    " bar.warp.sync -1; mov.b32 %0, old;}",
    {Memory::shared,
     R"(r0=*a0;asm volatile("bar.warp.sync -1;":::"memory");if(a2==0)*a0=r0+a1;)"
     R"(asm volatile("bar.warp.sync -1;":::"memory");)",
     [](const Instruction::Values& x) -> Instruction::Values {
       return {x[0] + select(x[2] == 0, x[1], 0)};
     }},
    operand_at(0), Instruction::Lanes::all);

}  // namespace sylvite::instructions
