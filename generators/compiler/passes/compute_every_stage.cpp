#include "generators/compiler/halide_ir.h"
#include "generators/compiler/passes.h"

namespace sylvite {
namespace {

using namespace ir;

class ComputeEveryStage : public IRMutator {
 public:
  int matches = 0;

 protected:
  using IRMutator::visit;

  Stmt visit(const LetStmt* let) override {
    if (!is_stage_used_flag(let) && !is_stage_loaded_flag(let)) return IRMutator::visit(let);
    ++matches;
    refuse_guarded_output(let);
    return mutate(substitute(let->name, const_true(), let->body));
  }

  // Fused loops also ask whether a block is inside the grid, which it always is.
  Stmt visit(const For* loop) override {
    if (loop->for_type != ForType::GPUBlock) return IRMutator::visit(loop);
    const Expr in_grid = Variable::make(Int(32), loop->name) + 1 <= extent_of(loop);
    return substitute(in_grid, const_true(), IRMutator::visit(loop));
  }

 private:
  static void refuse_guarded_output(const LetStmt* flag) {
    struct Search : IRVisitor {
      std::string flag;
      bool guarded = false;

      using IRVisitor::visit;
      void visit(const IfThenElse* branch) override {
        const ScopedValue<bool> inside(guarded, guarded || expr_uses_var(branch->condition, flag));
        IRVisitor::visit(branch);
      }
      void visit(const Store* store) override {
        require(!guarded || !is_argument(store), "a skipped stage writes to " + store->name);
      }
    } search;
    search.flag = flag->name;
    flag->body.accept(&search);
  }
};

}  // namespace

Pass compute_every_stage() {
  return pass_of<ComputeEveryStage>("compute_every_stage", Phase::stages);
}

}  // namespace sylvite
