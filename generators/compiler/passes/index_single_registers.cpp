#include <set>

#include "generators/compiler/halide_ir.h"
#include "generators/compiler/passes.h"

namespace sylvite {
namespace {

using namespace ir;

class IndexSingleRegisters : public IRMutator {
 public:
  int matches = 0;

 protected:
  using IRMutator::visit;

  Stmt visit(const Allocate* array) override {
    const bool in_registers = array->memory_type == MemoryType::Register;
    if (in_registers && array->constant_allocation_size() == 1) singles_.insert(array->name);
    return IRMutator::visit(array);
  }
  Expr visit(const Load* load) override {
    if (!is_misplaced(load)) return IRMutator::visit(load);
    return Load::make(load->type, load->name, 0, {}, {}, mutate(load->predicate), {});
  }
  Stmt visit(const Store* store) override {
    if (!is_misplaced(store)) return IRMutator::visit(store);
    return Store::make(store->name, mutate(store->value), 0, {}, mutate(store->predicate), {});
  }

 private:
  template <class Access>
  bool is_misplaced(const Access* access) {
    if (singles_.count(access->name) == 0 || is_const_zero(access->index)) return false;
    require(access->index.type().is_scalar(),
            access->name + " has one element, and a vector index");
    ++matches;
    return true;
  }

  std::set<std::string> singles_;
};

}  // namespace

Pass index_single_registers() {
  return pass_of<IndexSingleRegisters>("index_single_registers", Phase::repair);
}

}  // namespace sylvite
