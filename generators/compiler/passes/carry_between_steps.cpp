#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "generators/compiler/extensions.h"
#include "generators/compiler/halide_ir.h"
#include "generators/compiler/passes.h"

namespace sylvite {
namespace {

using namespace ir;

// An element of an array, or a variable with the index -1.
using Place = std::pair<std::string, int64_t>;

// Turns each `a[i] = carried_over(value)` into `a[i] = kept[0]; kept[0] = value`.
class KeepInRegisters : public IRMutator {
 public:
  std::map<std::string, Type> kept;

 protected:
  using IRMutator::visit;

  Stmt visit(const Store* store) override {
    const auto* marker = store->value.as<Call>();
    if (!marker || marker->name != carried_over_name) return IRMutator::visit(store);
    require(!conditional_, store->name + " is carried over inside a branch or an inner loop");
    const std::string name = unique_name("carried");
    kept[name] = marker->type;
    const Expr before = Load::make(marker->type, name, 0, {}, {}, const_true(), {});
    return Block::make(
        Store::make(store->name, before, store->index, store->param, store->predicate, {}),
        Store::make(name, marker->args[0], 0, {}, const_true(), {}));
  }
  Expr visit(const Call* call) override {
    require(call->name != carried_over_name, "a carried value must be a Func's whole definition");
    return IRMutator::visit(call);
  }
  Stmt visit(const IfThenElse* branch) override {
    const ScopedValue<bool> inside(conditional_, true);
    return IRMutator::visit(branch);
  }
  Stmt visit(const For* loop) override {
    const ScopedValue<bool> inside(conditional_, true);
    return IRMutator::visit(loop);
  }

 private:
  bool conditional_ = false;
};

// Goes backwards through a loop's body, and keeps only what the `needed` places depend on. It
// leaves in `needed` what that code reads from before the body.
class Slice : public IRMutator {
 public:
  // `registers` are the arrays in registers that are allocated outside the loop.
  Slice(std::set<Place> wanted, const std::map<std::string, Type>& kept,
        std::set<std::string> registers)
      : needed(std::move(wanted)), kept_(&kept), private_(std::move(registers)) {}
  std::set<Place> needed;

 protected:
  using IRMutator::visit;

  Stmt visit(const Block* block) override {
    Stmt rest = mutate(block->rest);
    const Stmt first = mutate(block->first);
    if (is_no_op(first)) return rest;
    return is_no_op(rest) ? first : Block::make(first, rest);
  }
  Stmt visit(const LetStmt* let) override {
    Stmt body = mutate(let->body);
    if (needed.erase({let->name, -1}) == 0) return body;
    return LetStmt::make(let->name, mutate(let->value), body);
  }
  Stmt visit(const IfThenElse* branch) override {
    const Stmt then_case = mutate(branch->then_case);
    const Stmt else_case = mutate(branch->else_case);
    if (is_no_op(then_case) && is_no_op(else_case)) return nothing();
    return IfThenElse::make(mutate(branch->condition), then_case, else_case);
  }
  Stmt visit(const Allocate* array) override {
    private_.insert(array->name);
    Stmt body = mutate(array->body);
    if (read_.count(array->name) == 0) return body;
    require(array->memory_type == MemoryType::Register,
            "a carried value depends on " + array->name + ", which is not in registers");
    return Allocate::make(array->name, array->type, array->memory_type, array->extents,
                          array->condition, Block::make(body, Free::make(array->name)));
  }
  Stmt visit(const Store* store) override {
    const bool is_kept = kept_->count(store->name) != 0;
    if (!is_kept && private_.count(store->name) == 0) {
      written_elsewhere_.insert(store->name);
      return nothing();
    }
    const auto index = as_const_int(store->index);
    require(index || read_.count(store->name) == 0,
            store->name + " is written at a run-time index");
    if (index && !is_kept) {
      written_.emplace(store->name, *index);
      inherited_.erase({store->name, *index});
    }
    if (!index || needed.count({store->name, *index}) == 0) return nothing();
    if (is_kept) needed.erase({store->name, 0});
    mutate(store->value);
    return store;
  }
  Stmt visit(const For* loop) override {
    require(is_no_op(mutate(loop->body)), "a carried value is computed in the loop " + loop->name);
    return nothing();
  }
  Stmt visit(const ProducerConsumer* stage) override { return mutate(stage->body); }
  Stmt visit(const Evaluate* /*step*/) override { return nothing(); }
  Stmt visit(const AssertStmt* /*check*/) override { return nothing(); }
  Stmt visit(const Free* /*free*/) override { return nothing(); }

  Expr visit(const Variable* variable) override {
    needed.emplace(variable->name, -1);
    return variable;
  }
  Expr visit(const Load* load) override {
    read_.insert(load->name);
    if (private_.count(load->name) != 0 || kept_->count(load->name) != 0) {
      const auto index = as_const_int(load->index);
      require(index.has_value(), load->name + " is read at a run-time index");
      needed.emplace(load->name, *index);
      inherited_.emplace(load->name, *index);
    }
    return IRMutator::visit(load);
  }

 public:
  // The warm-up writes nothing but registers, so it must not read what the loop writes elsewhere.
  void require_independence() const {
    for (const std::string& array : written_elsewhere_) {
      require(read_.count(array) == 0,
              "a carried value depends on " + array + ", which the loop writes");
    }
    for (const Place& place : inherited_) {
      require(written_.count(place) == 0,
              "a carried value depends on " + place.first + ", which each step hands to the next");
    }
  }

 private:
  static Stmt nothing() { return Evaluate::make(0); }

  const std::map<std::string, Type>* kept_;
  std::set<std::string> private_, read_, written_elsewhere_;
  // The registers that the body writes, and those that the slice reads before they are written.
  std::set<Place> written_, inherited_;
};

class CarryBetweenSteps : public IRMutator {
 public:
  explicit CarryBetweenSteps(std::string variable) : variable_(std::move(variable)) {}
  int matches = 0;

 protected:
  using IRMutator::visit;

  Stmt visit(const Allocate* array) override {
    if (array->memory_type == MemoryType::Register) registers_.insert(array->name);
    return IRMutator::visit(array);
  }

  Stmt visit(const For* loop) override {
    if (!is_loop_over(loop, variable_)) return IRMutator::visit(loop);
    require(loop->for_type == ForType::Serial, loop->name + " is not a serial loop");
    KeepInRegisters keep;
    const Stmt body = keep.mutate(loop->body);
    matches += static_cast<int>(keep.kept.size());
    Stmt code = with_body(loop, body);

    // Each warm-up step fills what the next one reads, and may need an earlier step in turn.
    std::set<Place> wanted;
    for (const auto& [name, type] : keep.kept) wanted.emplace(name, 0);
    for (int earlier = 1; !wanted.empty(); ++earlier) {
      Slice slice(wanted, keep.kept, registers_);
      const Stmt warm_up = slice.mutate(body);
      slice.require_independence();
      code = Block::make(substitute(loop->name, loop->min - earlier, warm_up), code);
      std::set<Place> still_wanted;
      for (const Place& place : slice.needed) {
        if (keep.kept.count(place.first) != 0) still_wanted.insert(place);
      }
      wanted = std::move(still_wanted);
    }
    for (const auto& [name, type] : keep.kept) {
      code = Allocate::make(name, type, MemoryType::Register, {1}, const_true(),
                            Block::make(code, Free::make(name)));
    }
    return code;
  }

  Expr visit(const Call* call) override {
    require(call->name != carried_over_name, "a value is carried over outside the loop");
    return IRMutator::visit(call);
  }

 private:
  std::string variable_;
  std::set<std::string> registers_;
};

}  // namespace

Pass carry_between_steps(const Halide::VarOrRVar& step) {
  return pass_of<CarryBetweenSteps>("carry_between_steps(" + step.name() + ")", Phase::carry,
                                    step.name());
}

}  // namespace sylvite
