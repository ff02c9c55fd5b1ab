#include <set>
#include <utility>

#include "generators/compiler/halide_ir.h"
#include "generators/compiler/passes.h"

namespace sylvite {
namespace {

using namespace ir;

class DropIdleBarriers : public IRMutator {
 public:
  int matches = 0;

 protected:
  using IRMutator::visit;

  Stmt visit(const Allocate* array) override {
    if (array->memory_type == MemoryType::Register) registers_.insert(array->name);
    return IRMutator::visit(array);
  }
  Expr visit(const Load* load) override {
    pending_ |= !is_argument(load) && registers_.count(load->name) == 0;
    return IRMutator::visit(load);
  }
  Stmt visit(const Store* store) override {
    pending_ |= registers_.count(store->name) == 0;
    return IRMutator::visit(store);
  }

  // A loop's body may follow itself, so a first visit finds what is pending at its end. The loop
  // may also run no times, so what was pending before it still is afterwards.
  Stmt visit(const For* loop) override {
    if (is_gpu(loop->for_type)) return IRMutator::visit(loop);
    const bool before = pending_;
    const int matches_before = matches;
    IRMutator::visit(loop);
    matches = matches_before;
    pending_ |= before;
    Stmt result = IRMutator::visit(loop);
    pending_ |= before;
    return result;
  }
  Stmt visit(const IfThenElse* branch) override {
    const Expr condition = mutate(branch->condition);
    const bool before = pending_;
    const Stmt then_case = mutate(branch->then_case);
    const bool after_then = std::exchange(pending_, before);
    const Stmt else_case = mutate(branch->else_case);
    pending_ |= after_then;
    return IfThenElse::make(condition, then_case, else_case);
  }

  Stmt visit(const Evaluate* step) override {
    if (!is_barrier(step->value)) return IRMutator::visit(step);
    if (std::exchange(pending_, false)) return step;
    ++matches;
    return Evaluate::make(0);
  }

 private:
  std::set<std::string> registers_;
  bool pending_ = false;  // Whether there is an access that the next barrier must order.
};

}  // namespace

Pass drop_idle_barriers() {
  return pass_of<DropIdleBarriers>("drop_idle_barriers", Phase::barriers);
}

}  // namespace sylvite
