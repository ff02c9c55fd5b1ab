#include "generators/compiler/halide_ir.h"
#include "generators/compiler/passes.h"

namespace sylvite {
namespace {

using namespace ir;

class KeepFloat64Constants : public IRMutator {
 public:
  int matches = 0;

 protected:
  using IRMutator::visit;

  Expr visit(const FloatImm* constant) override {
    const double value = constant->value;
    if (!std::isfinite(value) || static_cast<float>(value) == value) return constant;
    ++matches;
    return Reinterpret::make(constant->type,
                             UIntImm::make(UInt(64), reinterpret_bits<uint64_t>(value)));
  }
};

}  // namespace

Pass keep_float64_constants() {
  return pass_of<KeepFloat64Constants>("keep_float64_constants", Phase::finish);
}

}  // namespace sylvite
