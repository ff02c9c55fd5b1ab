#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "generators/compiler/halide_ir.h"
#include "generators/compiler/passes.h"

namespace sylvite {
namespace {

using namespace ir;

// Collects the conditions of the branches and outermost lazy selects. With `hold`, it keeps only
// what runs when they are true. Without, it keeps the branches, and the selects' second values.
class AssumeGuards : public IRMutator {
 public:
  explicit AssumeGuards(bool hold) : hold_(hold) {}
  std::vector<Expr> conditions;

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
    const std::size_t outside = conditions.size();
    Stmt result = IRMutator::visit(loop);
    for (std::size_t i = outside; i < conditions.size(); ++i) {
      require(!expr_uses_var(conditions[i], loop->name),
              "the loop " + loop->name + " is not unrolled");
    }
    return result;
  }
  Stmt visit(const IfThenElse* branch) override {
    conditions.push_back(lets_.expanded(branch->condition));
    return hold_ ? mutate(branch->then_case) : Stmt(branch);
  }
  Expr visit(const Call* call) override {
    if (!as_lazy_select(call)) return IRMutator::visit(call);
    conditions.push_back(lets_.expanded(call->args[0]));
    return call->args[hold_ ? 1 : 2];
  }

 private:
  bool hold_;
  LetValues lets_;
};

std::vector<Expr> terms_of(const Expr& condition) {
  const auto* both = condition.as<And>();
  if (!both) return {condition};
  std::vector<Expr> terms = terms_of(both->a);
  for (const Expr& term : terms_of(both->b)) terms.push_back(term);
  return terms;
}

// A comparison as `0 <= position < limit` if it is unsigned, and else as `position < 0`. Either
// holds on an interval of positions.
struct IntervalTest {
  Expr position, limit;

  static std::optional<IntervalTest> of(const Expr& term) {
    const auto* less = term.as<LT>();
    const auto* at_most = term.as<LE>();
    if (less && less->a.type() == UInt(32)) return IntervalTest{cast<int>(less->a), less->b};
    if (less && less->a.type() == Int(32)) return IntervalTest{less->a - less->b, 0};
    if (at_most && at_most->a.type() == Int(32)) {
      return IntervalTest{at_most->a - at_most->b - 1, 0};
    }
    return std::nullopt;
  }
};

// Whether the ends include the term, or test its interval on both sides of its position.
bool is_implied(const Expr& term, const std::vector<Expr>& ends) {
  if (std::any_of(ends.begin(), ends.end(), [&](const Expr& end) { return equal(end, term); })) {
    return true;
  }
  const auto test = IntervalTest::of(term);
  if (!test) return false;
  bool below = test->limit.type().is_int();  // A signed test has no lower end.
  bool above = false;
  for (const Expr& end : ends) {
    const auto other = IntervalTest::of(end);
    if (!other || !equal(other->limit, test->limit)) continue;
    if (const auto distance = as_const_int(simplify(other->position - test->position))) {
      below |= *distance <= 0;
      above |= *distance >= 0;
    }
  }
  return below && above;
}

class HoistGuards : public IRMutator {
 public:
  HoistGuards(std::string func, bool producer) : func_(std::move(func)), producer_(producer) {}
  int matches = 0;

 protected:
  using IRMutator::visit;

  Stmt visit(const ProducerConsumer* stage) override {
    if (stage->name != func_ || stage->is_producer != producer_) return IRMutator::visit(stage);
    return ProducerConsumer::make(stage->name, producer_, hoisted(stage->body));
  }

 private:
  // Takes out one level of guards, and then those that were nested in them.
  Stmt hoisted(const Stmt& body) {
    AssumeGuards all_hold(true);
    const Stmt unguarded = all_hold.mutate(body);
    const std::vector<Expr>& guards = all_hold.conditions;
    if (guards.empty()) return body;
    const Expr ends = guards.front() && guards.back();
    const std::vector<Expr> end_terms = terms_of(ends);
    for (const Expr& guard : guards) {
      for (const Expr& term : terms_of(guard)) {
        require(is_implied(term, end_terms),
                "in " + func_ + ", " + to_text(ends) + " does not imply " + to_text(term));
      }
    }
    ++matches;
    return IfThenElse::make(ends, hoisted(unguarded), AssumeGuards(false).mutate(body));
  }

  std::string func_;
  bool producer_;
};

}  // namespace

Pass hoist_guards(const Halide::Func& func, Side side) {
  return pass_of<HoistGuards>("hoist_guards(" + func.name() + ")", Phase::guards, func.name(),
                              side == Side::producer);
}

}  // namespace sylvite
