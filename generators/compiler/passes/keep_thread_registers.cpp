#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "generators/compiler/halide_ir.h"
#include "generators/compiler/passes.h"

namespace sylvite {
namespace {

using namespace ir;

// An index into a register array is a constant, which is thread 0's index, plus an offset for each
// other thread. If all accesses have the same offsets, each thread's elements are laid out as
// thread 0's are, and the offsets can be dropped.
class KeepThreadRegisters : public IRMutator {
 public:
  int matches = 0;

 protected:
  using IRMutator::visit;

  Stmt visit(const For* loop) override {
    if (loop->for_type == ForType::GPUThread) {
      require(thread_axis_of(loop) == 0, "a block's threads must have one dimension");
      const auto threads = as_const_int(extent_of(loop));
      require(threads.has_value(), "a block must have a constant number of threads");
      thread_ = loop->name;
      threads_ = static_cast<int>(*threads);
    }
    return IRMutator::visit(loop);
  }

  Stmt visit(const LetStmt* let) override {
    if (let->value.type() == Int(32)) lets_.bind(let->name, let->value);
    return IRMutator::visit(let);
  }
  Expr visit(const Let* let) override {
    if (let->value.type() == Int(32)) lets_.bind(let->name, let->value);
    return IRMutator::visit(let);
  }

  Stmt visit(const Allocate* allocation) override {
    if (allocation->memory_type != MemoryType::Register) return IRMutator::visit(allocation);
    const Array& array = arrays_[allocation->name] = {};
    const Stmt body = mutate(allocation->body);
    for (const int element : array.read) {
      require(array.written.count(element) != 0,
              "a thread reads an element of " + allocation->name + " that it does not write");
    }
    const int size = array.written.empty() ? 1 : *array.written.rbegin() + 1;
    if (size != allocation->constant_allocation_size()) ++matches;
    return Allocate::make(allocation->name, allocation->type, allocation->memory_type, {size},
                          allocation->condition, body);
  }

  Expr visit(const Load* load) override {
    const auto array = arrays_.find(load->name);
    if (array == arrays_.end()) return IRMutator::visit(load);
    return Load::make(load->type, load->name,
                      own_index(load->name, load->index, array->second.read), {}, {},
                      mutate(load->predicate), {});
  }
  Stmt visit(const Store* store) override {
    const auto array = arrays_.find(store->name);
    if (array == arrays_.end()) return IRMutator::visit(store);
    return Store::make(store->name, mutate(store->value),
                       own_index(store->name, store->index, array->second.written), {},
                       mutate(store->predicate), {});
  }

 private:
  struct Array {
    std::set<int> read, written;
    std::vector<Expr> offsets;  // Different expressions, all with the same value.
  };

  Expr own_index(const std::string& name, const Expr& index, std::set<int>& accessed) {
    if (const auto* ramp = index.as<Ramp>()) {
      const Expr base = own_index(name, ramp->base, accessed);
      const auto stride = as_const_int(ramp->stride);
      require(stride.has_value(), name + " is in registers, but has a run-time stride");
      for (int lane = 1; lane < ramp->lanes; ++lane) {
        accessed.insert(static_cast<int>(*as_const_int(base) + lane * *stride));
      }
      return Ramp::make(base, ramp->stride, ramp->lanes);
    }
    const Expr expanded = lets_.expanded(index);
    const auto own = as_const_int(in_thread(0, expanded));
    require(own.has_value(), name + " is in registers, but has a run-time index");
    const auto element = static_cast<int>(*own);
    check_offset(name, is_const(expanded) ? Expr(0) : simplify(expanded - element));
    accessed.insert(element);
    return element;
  }

  void check_offset(const std::string& name, const Expr& offset) {
    std::vector<Expr>& known = arrays_[name].offsets;
    const auto same = [&](const Expr& other) { return equal(other, offset); };
    if (std::any_of(known.begin(), known.end(), same)) return;
    // The simplifier cannot always tell that two forms agree, so they are tried on every thread.
    for (int thread = 0; !known.empty() && thread < threads_; ++thread) {
      require(is_const_zero(in_thread(thread, offset - known.front())),
              "threads share " + name + ", which is in registers: their offsets are " +
                  to_text(known.front()) + " and " + to_text(offset));
    }
    known.push_back(offset);
  }

  [[nodiscard]] Expr in_thread(int thread, const Expr& index) const {
    return is_const(index) ? index : simplify(substitute(thread_, thread, index));
  }

  std::string thread_;
  int threads_ = 0;
  LetValues lets_;
  std::map<std::string, Array> arrays_;
};

}  // namespace

Pass keep_thread_registers() {
  return pass_of<KeepThreadRegisters>("keep_thread_registers", Phase::registers);
}

}  // namespace sylvite
