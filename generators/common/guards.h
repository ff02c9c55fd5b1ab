// Passes that take run-time tests out of a GPU thread's way.
#pragma once

#include <Halide.h>

#include <map>
#include <string>
#include <utility>
#include <vector>

namespace sylvite {
namespace lowering {

using namespace Halide;
using namespace Halide::Internal;

class ComputeEveryStage : public IRMutator {
 protected:
  using IRMutator::visit;

  Stmt visit(const LetStmt* let) override {
    if (!ends_with(let->name, ".used") && !ends_with(let->name, ".loaded")) {
      return IRMutator::visit(let);
    }
    return mutate(substitute(let->name, const_true(), let->body));
  }

  // Fused loops also ask whether a block is inside the grid.
  Stmt visit(const For* loop) override {
    if (loop->for_type != ForType::GPUBlock) return IRMutator::visit(loop);
    const Expr in_grid = Variable::make(Int(32), loop->name) + 1 <= loop->extent;
    return substitute(in_grid, const_true(), IRMutator::visit(loop));
  }
};

// Notes what each branch and outermost lazy select asks. `true` answers them all, and `false` only
// the selects.
class AnswerGuards : public IRMutator {
 public:
  explicit AnswerGuards(bool answer) : answer_(answer) {}
  std::vector<Expr> conditions;

 protected:
  using IRMutator::visit;

  Stmt visit(const LetStmt* let) override {
    lets_[let->name] = substitute(lets_, let->value);
    return IRMutator::visit(let);
  }
  Expr visit(const Let* let) override {
    lets_[let->name] = substitute(lets_, let->value);
    return IRMutator::visit(let);
  }
  Stmt visit(const IfThenElse* branch) override {
    conditions.push_back(substitute(lets_, branch->condition));
    return answer_ ? mutate(branch->then_case) : Stmt(branch);
  }
  Expr visit(const Call* call) override {
    if (!call->is_intrinsic(Call::if_then_else)) return IRMutator::visit(call);
    conditions.push_back(substitute(lets_, call->args[0]));
    return call->args[answer_ ? 1 : 2];
  }

 private:
  bool answer_;
  std::map<std::string, Expr> lets_;
};

class HoistGuards : public IRMutator {
 public:
  HoistGuards(std::string func, bool producer) : func_(std::move(func)), producer_(producer) {}

 protected:
  using IRMutator::visit;

  Stmt visit(const ProducerConsumer* stage) override {
    if (stage->name != func_ || stage->is_producer != producer_) return IRMutator::visit(stage);
    return ProducerConsumer::make(stage->name, producer_, hoisted(stage->body));
  }

 private:
  static Stmt hoisted(const Stmt& body) {
    AnswerGuards all_true(true);
    const Stmt inside = all_true.mutate(body);
    if (all_true.conditions.empty()) return body;
    const Expr first = all_true.conditions.front();
    const Expr last = all_true.conditions.back();
    return IfThenElse::make(first && last, hoisted(inside), AnswerGuards(false).mutate(body));
  }

  std::string func_;
  bool producer_;
};

}  // namespace lowering

// Where two outputs share a kernel, Halide skips the stages that a block does not need, and the
// GPU's compiler then carries each register through those branches. This is for stages that are
// safe to compute anyway.
inline void compute_every_stage(Halide::Pipeline pipeline) {
  pipeline.add_custom_lowering_pass(new lowering::ComputeEveryStage);
}

// Where `func` is produced or consumed by one thread's unrolled loop, whose guards each hold on an
// interval of that loop, this tests only the ends and then runs a copy with no guards. If an end
// fails, every lazy select takes its second value, which must then be right throughout.
enum class Side : bool { consumer, producer };
inline void hoist_guards(Halide::Pipeline pipeline, const Halide::Func& func, Side side) {
  pipeline.add_custom_lowering_pass(new lowering::HoistGuards(func.name(), side == Side::producer));
}

}  // namespace sylvite
