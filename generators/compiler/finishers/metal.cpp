#include "generators/compiler/finishers/finishers.h"
#include "generators/compiler/finishers/text.h"
#include "generators/compiler/halide_ir.h"

namespace sylvite {

std::string finish_metal(const std::string& source) {
  const std::string function = finishers::instruction_named_in(source);
  ir::require(function.empty(), "a Metal shader calls " + function + ", which is NVIDIA's");
  return source;
}

}  // namespace sylvite
