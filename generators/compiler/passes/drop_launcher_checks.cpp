#include <set>

#include "generators/compiler/halide_ir.h"
#include "generators/compiler/passes.h"

namespace sylvite {
namespace {

using namespace ir;

class DropLauncherChecks : public IRMutator {
 public:
  int matches = 0;

 protected:
  using IRMutator::visit;

  Stmt visit(const AssertStmt* check) override {
    // runtime/core/launch.cpp describes each buffer itself, and refuses one of 2 GiB or more.
    static const std::set<std::string> impossible{
        "halide_error_buffer_argument_is_null", "halide_error_bad_type",
        "halide_error_buffer_extents_negative", "halide_error_buffer_allocation_too_large",
        "halide_error_constraints_make_required_region_smaller"};
    const auto* error = check->message.as<Call>();
    if (!error || impossible.count(error->name) == 0) return IRMutator::visit(check);
    ++matches;
    return Evaluate::make(0);
  }

  Expr visit(const Call* call) override {
    if (call->name != Call::buffer_get_min) return IRMutator::visit(call);
    const auto* buffer = call->args[0].as<Variable>();
    return buffer && buffer->param.defined() ? Expr(0) : Expr(call);
  }
};

}  // namespace

Pass drop_launcher_checks() {
  return pass_of<DropLauncherChecks>("drop_launcher_checks", Phase::finish);
}

}  // namespace sylvite
