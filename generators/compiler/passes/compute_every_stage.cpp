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
    if (!is_stage_used_flag(let) && !is_stage_loaded_flag(let)) {
      // Halide's OpenCL C would take a variable that is always true for one called "true".
      const Expr value = mutate(let->value);
      if (!value.type().is_bool() || !is_const(value)) return IRMutator::visit(let);
      return mutate(substitute(let->name, value, let->body));
    }
    ++matches;
    refuse_guarded_output(let);
    return mutate(substitute(let->name, const_true(), let->body));
  }

  Stmt visit(const IfThenElse* branch) override {
    const bool is_certain = is_const_one(mutate(branch->condition));
    return is_certain ? mutate(branch->then_case) : IRMutator::visit(branch);
  }

  Expr visit(const And* both) override {
    Expr a = mutate(both->a), b = mutate(both->b);
    if (is_const_one(a)) return b;
    return is_const_one(b) ? a : And::make(a, b);
  }

  // Fused loops also ask whether an iteration is inside the loop, which it always is.
  Stmt visit(const For* loop) override {
    if (!is_const_zero(loop->min)) return IRMutator::visit(loop);
    const Expr in_loop = Variable::make(Int(32), loop->name) + 1 <= extent_of(loop);
    return with_body(loop, mutate(substitute(in_loop, const_true(), loop->body)));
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
