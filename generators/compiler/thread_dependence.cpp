#include "generators/compiler/thread_dependence.h"

namespace sylvite::ir {

bool ThreadDependence::varies(const Expr& expr) const {
  struct Search : IRVisitor {
    const ThreadDependence* known = nullptr;
    bool found = false;

    using IRVisitor::visit;
    void visit(const Variable* variable) override {
      found |= known->varying_.count(variable->name) != 0;
    }
    void visit(const Load* load) override {
      found |= known->varying_.count(load->name) != 0;
      IRVisitor::visit(load);
    }
    // Dividing a thread's index by whole warps gives one value for each warp.
    void visit(const Div* quotient) override {
      const auto* thread = quotient->a.as<Variable>();
      const auto divisor = as_const_int(quotient->b);
      const bool numbers_warps = known->group_ == Group::warp && thread &&
                                 thread->name == known->lane_ && divisor &&
                                 *divisor % warp_lanes == 0;
      if (!numbers_warps) IRVisitor::visit(quotient);
    }
  } search;
  search.known = this;
  expr.accept(&search);
  return search.found;
}

Stmt ThreadDependence::visit(const For* loop) {
  const bool over_threads = loop->for_type == ForType::GPUThread;
  if (over_threads && thread_axis_of(loop) == 0) lane_ = loop->name;
  const bool splits_group = over_threads && (group_ == Group::block || loop->name == lane_);
  if (splits_group || varies(loop->min)) varying_.insert(loop->name);
  return IRMutator::visit(loop);
}

Stmt ThreadDependence::visit(const LetStmt* let) {
  if (varies(let->value)) varying_.insert(let->name);
  return IRMutator::visit(let);
}

Expr ThreadDependence::visit(const Let* let) {
  if (varies(let->value)) varying_.insert(let->name);
  return IRMutator::visit(let);
}

Stmt ThreadDependence::visit(const Allocate* array) {
  const MemoryType memory = array->memory_type;
  if (memory == MemoryType::Register || memory == MemoryType::Stack) varying_.insert(array->name);
  return IRMutator::visit(array);
}

}  // namespace sylvite::ir
