// Doubles its input, slowly. Each GeneratorParam but `repeats` breaks it in one way.
#include <Halide.h>

#include <stdexcept>
#include <string>

namespace {

using Halide::Expr;
using Halide::Var;

class Faulty : public Halide::Generator<Faulty> {
 public:
  GeneratorParam<int> repeats{"repeats", 16};
  GeneratorParam<std::string> fault{"fault", "none"};

  Input<Buffer<uint32_t, 1>> input{"input"};
  Output<Buffer<uint32_t, 1>> output{"output"};

  void generate() {
    const std::string kind = fault;
    if (kind == "compile") throw std::runtime_error("<b>no such schedule</b>");
    Var x;
    // Work that no compiler removes, though it comes to nothing: an odd number stays odd.
    Expr odd = input(x) | 1;
    for (int i = 0; i < (kind == "none" ? repeats : 0); ++i) odd = odd * odd * (odd + 2 * input(x));
    Expr value = select(odd == 0, 0, 2 * input(x));

    const auto c_function = [&](const char* name, const Expr& argument) {
      const auto call = Halide::Internal::Call::Extern;
      return Halide::Internal::Call::make(UInt(32), name, {argument}, call);
    };
    if (kind == "hang") value += c_function("sleep", 1000);
    if (kind == "crash") value += c_function("raise", 11);
    if (kind == "error") value = require(input(x) > 1000000, value, "refused");
    // These two are right wherever the size is a multiple of 16, and faster than any other.
    const Expr whole_tiles = output.width() / 16 * 16;
    if (kind == "wrong_tail") value = select(x < whole_tiles, value, 0);
    if (kind != "no_tail") {
      output(x) = value;
      return;
    }
    const Halide::RDom covered(0, whole_tiles);
    output(x) = Halide::undef<uint32_t>();
    output(covered) = 2 * input(covered);
  }
};

}  // namespace

HALIDE_REGISTER_GENERATOR(Faulty, faulty)
