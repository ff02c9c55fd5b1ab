#include "generators/compiler/halide_ir.h"
#include "generators/compiler/passes.h"

namespace sylvite {
namespace {

using namespace ir;

class FenceSharedMemory : public IRMutator {
 public:
  int matches = 0;

 protected:
  using IRMutator::visit;

  Stmt visit(const Evaluate* step) override {
    if (!is_barrier(step->value)) return step;
    const Expr fenced = with_shared_fence(step->value.as<Call>());
    if (!equal(fenced, step->value)) ++matches;
    return Evaluate::make(fenced);
  }
  // A barrier is always a statement of its own, so expressions need no visit.
  Stmt visit(const Store* store) override { return store; }
};

}  // namespace

Pass fence_shared_memory() {
  return pass_of<FenceSharedMemory>("fence_shared_memory", Phase::finish);
}

}  // namespace sylvite
