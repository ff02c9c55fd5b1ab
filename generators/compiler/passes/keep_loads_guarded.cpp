#include <map>
#include <set>
#include <vector>

#include "generators/compiler/halide_ir.h"
#include "generators/compiler/passes.h"

namespace sylvite {
namespace {

using namespace ir;

// Finds the lets that read an argument, directly or through another such let, and whose values are
// needed only on the sides of lazy selects.
class EscapedLoads : public IRVisitor {
 public:
  static std::set<std::string> in(const Stmt& code) {
    EscapedLoads search;
    code.accept(&search);
    std::set<std::string> escaped;
    for (const auto& [name, let] : search.lets_) {
      if (search.has_escaped(name)) escaped.insert(name);
    }
    return escaped;
  }

 protected:
  using IRVisitor::visit;

  void visit(const LetStmt* let) override { visit_let(let); }
  void visit(const Let* let) override { visit_let(let); }

  void visit(const Load* load) override {
    if (reader_ && is_argument(load) && depth_ == reader_->depth) reader_->loads = true;
    IRVisitor::visit(load);
  }

  void visit(const Call* call) override {
    if (!as_lazy_select(call) || call->type.is_vector()) return IRVisitor::visit(call);
    call->args[0].accept(this);
    const ScopedValue<int> inside(depth_, depth_ + 1);
    for (std::size_t side = 1; side < call->args.size(); ++side) call->args[side].accept(this);
  }

  void visit(const Variable* variable) override {
    const auto found = lets_.find(variable->name);
    if (found == lets_.end()) return;
    Binding& let = found->second;
    if (depth_ > let.depth) return;  // A lazy select lies between the let and this use.
    if (reader_ && reader_->order > let.order) {
      let.readers.push_back(reader_);
      reader_->sources.push_back(variable->name);
    } else {
      let.used_outright = true;
    }
  }

 private:
  struct Binding {
    int depth = 0;  // The lazy selects round it.
    std::size_t order = 0;
    bool loads = false;
    bool used_outright = false;
    std::vector<const Binding*> readers;  // The lets whose values use it, unguarded.
    std::vector<std::string> sources;
  };

  template <class LetNode>
  void visit_let(const LetNode* node) {
    Binding& let = lets_[node->name];
    let.depth = depth_;
    let.order = ++count_;
    if (std::is_same_v<LetNode, Let> && reader_) reader_->sources.push_back(node->name);
    {
      const ScopedValue<Binding*> reading(reader_, &let);
      node->value.accept(this);
    }
    node->body.accept(this);
  }

  bool is_needed_outright(const Binding& let) {
    const auto [known, is_new] = needed_.emplace(&let, let.used_outright);
    for (std::size_t i = 0; is_new && !known->second && i < let.readers.size(); ++i) {
      known->second = is_needed_outright(*let.readers[i]);
    }
    return known->second;
  }

  bool has_escaped(const std::string& name) {
    const Binding& let = lets_.at(name);
    const auto [known, is_new] = escaped_.emplace(&let, false);
    if (!is_new || is_needed_outright(let)) return known->second;
    known->second = let.loads;
    for (const std::string& source : let.sources) known->second |= has_escaped(source);
    return known->second;
  }

  std::map<std::string, Binding> lets_;
  std::map<const Binding*, bool> needed_, escaped_;
  Binding* reader_ = nullptr;  // The let whose value is being visited.
  int depth_ = 0;
  std::size_t count_ = 0;
};

// Binds a let afresh on each side of a lazy select that uses it.
class BindInsideSelects : public IRMutator {
 public:
  BindInsideSelects(std::string name, Expr value)
      : name_(std::move(name)), value_(std::move(value)) {}

 protected:
  using IRMutator::visit;

  Expr visit(const Call* call) override {
    if (!as_lazy_select(call) || call->type.is_vector()) return IRMutator::visit(call);
    std::vector<Expr> arguments = call->args;
    arguments[0] = mutate(arguments[0]);
    for (std::size_t side = 1; side < arguments.size(); ++side) {
      Expr& value = arguments[side];
      if (!expr_uses_var(value, name_)) continue;
      // The select may guard the load only together with one nested in it.
      const Expr deeper = mutate(value);
      value = expr_uses_var(deeper, name_) ? bound_in(value) : deeper;
    }
    return Call::make(call->type, Call::if_then_else, arguments, call->call_type);
  }

 private:
  [[nodiscard]] Expr bound_in(const Expr& body) const {
    const std::string copy = unique_name('t');
    return Let::make(copy, value_, substitute(name_, Variable::make(value_.type(), copy), body));
  }

  std::string name_;
  Expr value_;
};

class KeepLoadsGuarded : public IRMutator {
 public:
  explicit KeepLoadsGuarded(const Stmt& code) : escaped_(EscapedLoads::in(code)) {}
  [[nodiscard]] int matches() const { return static_cast<int>(escaped_.size()); }

 protected:
  using IRMutator::visit;

  Stmt visit(const LetStmt* let) override { return sunk<Stmt>(let); }
  Expr visit(const Let* let) override { return sunk<Expr>(let); }

 private:
  // Inner lets go first, so that by now every use of this one is inside a lazy select.
  template <class Code, class LetNode>
  Code sunk(const LetNode* let) {
    if (escaped_.count(let->name) == 0) return IRMutator::visit(let);
    return BindInsideSelects(let->name, mutate(let->value)).mutate(mutate(let->body));
  }

  std::set<std::string> escaped_;
};

}  // namespace

Pass keep_loads_guarded() {
  return {"keep_loads_guarded", Phase::repair, [](const Stmt& code) {
            KeepLoadsGuarded mutator(code);
            return Pass::Result{mutator.matches() > 0 ? mutator.mutate(code) : code,
                                mutator.matches()};
          }};
}

}  // namespace sylvite
