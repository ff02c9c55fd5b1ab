// Lets a GPU thread keep values in registers from one stage of a block to the next.
//
// A Func that is computed at the block level and stored in registers gets from Halide a private
// array with room for every thread's values, which ends up in memory. These passes cut it to the
// thread's own, and drop the barriers and branches that such stages do not need.
#pragma once

#include <Halide.h>

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>

#include "generators/common/intrinsics.h"

namespace sylvite {
namespace lowering {

using namespace Halide;
using namespace Halide::Internal;

class OwnRegistersOnly : public IRMutator {
 protected:
  using IRMutator::visit;

  Stmt visit(const For* loop) override {
    if (loop->for_type == ForType::GPUThread) thread_ = loop->name;
    return IRMutator::visit(loop);
  }

  Stmt visit(const LetStmt* let) override {
    remember(let->name, let->value);
    return IRMutator::visit(let);
  }
  Expr visit(const Let* let) override {
    remember(let->name, let->value);
    return IRMutator::visit(let);
  }

  Stmt visit(const Allocate* array) override {
    if (array->memory_type != MemoryType::Register) return IRMutator::visit(array);
    sizes_[array->name] = 1;
    const Stmt body = mutate(array->body);
    return Allocate::make(array->name, array->type, array->memory_type, {sizes_[array->name]},
                          array->condition, body);
  }

  Expr visit(const Load* load) override {
    if (sizes_.count(load->name) == 0) return IRMutator::visit(load);
    return Load::make(load->type, load->name, own_index(load->name, load->index), {}, {},
                      mutate(load->predicate), {});
  }
  Stmt visit(const Store* store) override {
    if (sizes_.count(store->name) == 0) return IRMutator::visit(store);
    return Store::make(store->name, mutate(store->value), own_index(store->name, store->index), {},
                       mutate(store->predicate), {});
  }

 private:
  void remember(const std::string& name, const Expr& value) {
    if (value.type() == Int(32)) lets_[name] = substitute(lets_, value);
  }

  // Each thread's values lie as thread 0's do.
  Expr own_index(const std::string& array, const Expr& index) {
    if (const auto* ramp = index.as<Ramp>()) {
      own_index(array, ramp->base + (ramp->lanes - 1) * ramp->stride);
      return Ramp::make(own_index(array, ramp->base), ramp->stride, ramp->lanes);
    }
    const auto own = as_const_int(simplify(substitute(thread_, 0, substitute(lets_, index))));
    if (!own) throw std::runtime_error(array + " is in registers, but has a run-time index");
    int& size = sizes_[array];
    size = std::max(size, static_cast<int>(*own) + 1);
    return static_cast<int>(*own);
  }

  std::string thread_;
  std::map<std::string, Expr> lets_;
  std::map<std::string, int> sizes_;
};

// A barrier is idle if nothing since the last one touched shared memory or wrote device memory.
class DropIdleBarriers : public IRMutator {
 protected:
  using IRMutator::visit;

  Stmt visit(const Allocate* array) override {
    if (array->memory_type == MemoryType::Register) registers_.insert(array->name);
    return IRMutator::visit(array);
  }
  Expr visit(const Load* load) override {
    pending_ |= !load->param.defined() && registers_.count(load->name) == 0;
    return IRMutator::visit(load);
  }
  Stmt visit(const Store* store) override {
    pending_ |= registers_.count(store->name) == 0;
    return IRMutator::visit(store);
  }

  // A loop's body may follow itself, and a branch or a loop may be skipped.
  Stmt visit(const For* loop) override {
    if (is_gpu(loop->for_type)) return IRMutator::visit(loop);
    const bool before = pending_;
    IRMutator::visit(loop);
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
    if (!Call::as_intrinsic(step->value, {Call::gpu_thread_barrier})) return IRMutator::visit(step);
    return std::exchange(pending_, false) ? Stmt(step) : Evaluate::make(0);
  }

 private:
  std::set<std::string> registers_;
  bool pending_ = false;
};

// Where a condition rules out all of a block's output, Halide tests it round every stage, and the
// GPU's compiler then carries each register through each of those branches. This tests it once.
class SkipWholeBlocks : public IRMutator {
 protected:
  using IRMutator::visit;

  Stmt visit(const LetStmt* let) override {
    if (!ends_with(let->name, ".used")) return IRMutator::visit(let);
    return IfThenElse::make(let->value, mutate(substitute(let->name, const_true(), let->body)));
  }
};

}  // namespace lowering

// A uint32, worked out where it is defined. LLVM would put that off until its first use, and keep
// all its operands in registers meanwhile. It does not move a shuffle, here of a thread with
// itself.
inline Halide::Expr computed_here(const Halide::Expr& value, const Halide::Target& target) {
  using Halide::Internal::Call;
  if (!target.has_feature(Halide::Target::CUDA)) {
    return Intrinsics(target).in_opencl("shfl_sync_bfly_b32", {value, 0, 31, -1}, value);
  }
  return Call::make(value.type(), "llvm.nvvm.shfl.sync.bfly.i32", {-1, value, 0, 31},
                    Call::PureExtern);
}

// For one-dimensional blocks in which no thread reads another's registers, and which need either
// all their stages or none.
inline void keep_thread_registers(Halide::Pipeline pipeline) {
  pipeline.add_custom_lowering_pass(new lowering::SkipWholeBlocks);
  pipeline.add_custom_lowering_pass(new lowering::OwnRegistersOnly);
  pipeline.add_custom_lowering_pass(new lowering::DropIdleBarriers);
}

}  // namespace sylvite
