#include "generators/compiler/halide_ir.h"
#include "generators/compiler/passes.h"
#include "generators/compiler/thread_dependence.h"

namespace sylvite {
namespace {

using namespace ir;

class SkipWholeBlocks : public ThreadDependence {
 public:
  SkipWholeBlocks() : ThreadDependence(Group::block) {}
  int matches = 0;

 protected:
  using ThreadDependence::visit;

  Stmt visit(const LetStmt* let) override {
    if (!is_stage_used_flag(let)) return ThreadDependence::visit(let);
    require(!varies(let->value), "whether " + let->name + " holds differs between threads");
    ++matches;
    return IfThenElse::make(let->value, mutate(substitute(let->name, const_true(), let->body)));
  }
};

}  // namespace

Pass skip_whole_blocks() { return pass_of<SkipWholeBlocks>("skip_whole_blocks", Phase::stages); }

}  // namespace sylvite
