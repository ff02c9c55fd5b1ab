// A stage of one element inside fused, guarded loops can get from Halide an origin other than the
// element's own place, and so an index past its one-element array. This pass makes the index 0.
#pragma once

#include <Halide.h>

#include <set>
#include <string>

namespace sylvite {
namespace lowering {

class IndexSingleRegisters : public Halide::Internal::IRMutator {
 protected:
  using Allocate = Halide::Internal::Allocate;
  using Load = Halide::Internal::Load;
  using Store = Halide::Internal::Store;
  using IRMutator::visit;

  Halide::Internal::Stmt visit(const Allocate* array) override {
    const bool in_registers = array->memory_type == Halide::MemoryType::Register;
    if (in_registers && array->constant_allocation_size() == 1) singles_.insert(array->name);
    return IRMutator::visit(array);
  }
  Halide::Expr visit(const Load* load) override {
    if (singles_.count(load->name) == 0) return IRMutator::visit(load);
    return Load::make(load->type, load->name, 0, {}, {}, mutate(load->predicate), {});
  }
  Halide::Internal::Stmt visit(const Store* store) override {
    if (singles_.count(store->name) == 0) return IRMutator::visit(store);
    return Store::make(store->name, mutate(store->value), 0, {}, mutate(store->predicate), {});
  }

 private:
  std::set<std::string> singles_;
};

}  // namespace lowering

inline void index_single_registers(Halide::Pipeline pipeline) {
  pipeline.add_custom_lowering_pass(new lowering::IndexSingleRegisters);
}

}  // namespace sylvite
