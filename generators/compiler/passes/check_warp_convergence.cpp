#include "generators/compiler/halide_ir.h"
#include "generators/compiler/instruction.h"
#include "generators/compiler/passes.h"
#include "generators/compiler/thread_dependence.h"

namespace sylvite {
namespace {

using namespace ir;

class CheckWarpConvergence : public ThreadDependence {
 public:
  CheckWarpConvergence() : ThreadDependence(Group::warp) {}
  int matches = 0;

 protected:
  using ThreadDependence::visit;

  Stmt visit(const IfThenElse* branch) override {
    const ScopedValue<Expr> inside(divergence_, first_varying(branch->condition));
    return IRMutator::visit(branch);
  }

  Stmt visit(const For* loop) override {
    if (loop->for_type == ForType::GPUThread && thread_axis_of(loop) == 0) {
      whole_warps_ = is_const_zero(simplify(extent_of(loop) % warp_lanes));
    }
    const ScopedValue<Expr> inside(divergence_, first_varying(extent_of(loop)));
    return ThreadDependence::visit(loop);
  }

  Expr visit(const Call* call) override {
    if (as_lazy_select(call)) {
      mutate(call->args[0]);
      const ScopedValue<Expr> inside(divergence_, first_varying(call->args[0]));
      for (std::size_t side = 1; side < call->args.size(); ++side) mutate(call->args[side]);
      return call;
    }
    const Instruction* instruction = Instruction::called_as(call->name);
    if (instruction && instruction->lanes == Instruction::Lanes::all) {
      ++matches;
      const std::string start = "all lanes of a warp must reach " + instruction->name + ", but ";
      require(whole_warps_, start + "the block's width is not a multiple of 32");
      if (divergence_.defined()) require(false, start + "it depends on " + to_text(divergence_));
    }
    return IRMutator::visit(call);
  }

 private:
  Expr first_varying(const Expr& control) {
    return divergence_.defined() || !varies(control) ? divergence_ : control;
  }

  Expr divergence_;  // The outermost enclosing condition that differs between lanes.
  bool whole_warps_ = false;
};

}  // namespace

Pass check_warp_convergence() {
  return pass_of<CheckWarpConvergence>("check_warp_convergence", Phase::finish);
}

}  // namespace sylvite
