#include "generators/compiler/instruction.h"

#include <algorithm>
#include <map>
#include <utility>

#include "generators/compiler/halide_ir.h"

namespace sylvite {
namespace {

std::map<std::string, std::pair<const Instruction*, int>>& enrolled() {
  static std::map<std::string, std::pair<const Instruction*, int>> by_function;
  return by_function;
}

}  // namespace

std::string Instruction::call_name(int part) const {
  return "sylvite_" + name + (parts() > 1 ? "_part" + std::to_string(part) : "");
}

void Instruction::enrol() const {
  const auto is_word = [](const Halide::Type& type) { return type.bits() == 32; };
  ir::require(results.size() == 1 ||
                  (results.size() % 2 == 0 && std::all_of(results.begin(), results.end(), is_word)),
              name + " must have one result, or an even number of 32-bit ones");
  for (int part = 0; part < parts(); ++part) {
    const auto known = enrolled().emplace(call_name(part), std::pair(this, part)).first;
    ir::require(known->second.first == this, "two instructions are called " + name);
  }
  if (!llvm.name.empty()) enrolled().emplace(llvm.name, std::pair(this, 0));
}

const Instruction* Instruction::called_as(const std::string& function, int* part) {
  const auto found = enrolled().find(function);
  if (found == enrolled().end()) return nullptr;
  if (part) *part = found->second.second;
  return found->second.first;
}

}  // namespace sylvite
