#include <optional>
#include <utility>

#include "generators/compiler/halide_ir.h"
#include "generators/compiler/passes.h"

namespace sylvite {
namespace {

using namespace ir;

// Replaces each outermost lazy select with one of its sides, if they all have one condition.
class TakeSide : public IRMutator {
 public:
  explicit TakeSide(bool holds) : holds_(holds) {}
  Expr condition;
  bool all_alike = true;

 protected:
  using IRMutator::visit;

  Stmt visit(const LetStmt* let) override {
    lets_.bind(let->name, let->value);
    return IRMutator::visit(let);
  }
  Expr visit(const Let* let) override {
    lets_.bind(let->name, let->value);
    return IRMutator::visit(let);
  }
  Stmt visit(const For* loop) override {
    throw std::runtime_error("the loop " + loop->name + " is not unrolled");
  }
  Expr visit(const Call* call) override {
    if (!as_lazy_select(call)) return IRMutator::visit(call);
    const Expr own = lets_.expanded(call->args[0]);
    if (!condition.defined()) condition = own;
    all_alike = all_alike && equal(own, condition);
    return call->args[holds_ ? 1 : 2];
  }

 private:
  bool holds_;
  LetValues lets_;
};

class ShareBranches : public IRMutator {
 public:
  explicit ShareBranches(std::string func) : func_(std::move(func)) {}
  int matches = 0;

 protected:
  using IRMutator::visit;

  Stmt visit(const ProducerConsumer* stage) override {
    if (stage->name != func_ || !stage->is_producer) return IRMutator::visit(stage);
    return ProducerConsumer::make_produce(stage->name, branched(stage->body));
  }

 private:
  Stmt branched(const Stmt& body) {
    TakeSide yes(true);
    const Stmt then_case = yes.mutate(body);
    if (!yes.condition.defined() || !yes.all_alike) return body;
    require(!reads(yes.condition, func_), "a condition in " + func_ + " reads " + func_);
    ++matches;
    return IfThenElse::make(yes.condition, branched(then_case),
                            branched(TakeSide(false).mutate(body)));
  }

  static bool reads(const Expr& expr, const std::string& array) {
    struct Search : IRGraphVisitor {
      std::string array;
      bool found = false;
      using IRGraphVisitor::visit;
      void visit(const Load* load) override {
        found |= load->name == array;
        IRGraphVisitor::visit(load);
      }
    } search;
    search.array = array;
    expr.accept(&search);
    return search.found;
  }

  std::string func_;
};

}  // namespace

Pass share_branches(const Halide::Func& func) {
  return pass_of<ShareBranches>("share_branches(" + func.name() + ")", Phase::guards, func.name());
}

}  // namespace sylvite
