#include "generators/compiler/halide_ir.h"
#include "generators/compiler/passes.h"

namespace sylvite {
namespace {

using namespace ir;

class DropKernelAssertions : public IRMutator {
 public:
  int matches = 0;

 protected:
  using IRMutator::visit;

  Stmt visit(const For* loop) override {
    const ScopedValue<bool> inside(in_kernel_, in_kernel_ || is_gpu(loop->for_type));
    return IRMutator::visit(loop);
  }
  Stmt visit(const AssertStmt* assertion) override {
    if (!in_kernel_) return assertion;
    ++matches;
    return Evaluate::make(0);
  }

 private:
  bool in_kernel_ = false;
};

}  // namespace

Pass drop_kernel_assertions() {
  return pass_of<DropKernelAssertions>("drop_kernel_assertions", Phase::finish);
}

}  // namespace sylvite
