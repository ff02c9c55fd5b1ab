// The base of passes that must know whether a value is the same for a group of threads.
#pragma once

#include <set>
#include <string>

#include "generators/compiler/halide_ir.h"

namespace sylvite::ir {

inline constexpr int warp_lanes = 32;

class ThreadDependence : public IRMutator {
 public:
  // For a warp, the block's width must be a multiple of `warp_lanes`.
  enum class Group { warp, block };
  explicit ThreadDependence(Group group) : group_(group) {}

 protected:
  // Whether the expression, at the place being visited, may differ within the group.
  [[nodiscard]] bool varies(const Expr& expr) const;

  using IRMutator::visit;
  Stmt visit(const For* loop) override;
  Stmt visit(const LetStmt* let) override;
  Expr visit(const Let* let) override;
  Stmt visit(const Allocate* array) override;

 private:
  Group group_;
  std::string lane_;               // The thread's index along x.
  std::set<std::string> varying_;  // Variables, and arrays that are private to a thread.
};

}  // namespace sylvite::ir
