// Scheduling an update that computes where it stores.
#pragma once

#include <Halide.h>

#include <string>
#include <utility>

namespace sylvite {
namespace lowering {

using namespace Halide;
using namespace Halide::Internal;

class StoreWholeWords : public IRMutator {
 public:
  explicit StoreWholeWords(std::string byte) : byte_(std::move(byte)) {}

 protected:
  using IRMutator::visit;

  Stmt visit(const For* loop) override {
    if (loop->name.find(byte_) == std::string::npos) return IRMutator::visit(loop);
    const Stmt body = without_lets(loop->body);
    const auto* branch = body.as<IfThenElse>();
    const Stmt guarded = branch ? without_lets(branch->then_case) : Stmt();
    const auto* store = guarded.as<Store>();
    if (!store) throw std::runtime_error(loop->name + " is no loop over guarded stores");

    const auto at = [&](int byte, const Expr& expr) { return substitute(loop->name, byte, expr); };
    Expr word = Expr(0U);
    for (int byte = 0; byte < 4; ++byte) {
      word = word | (cast<uint32_t>(at(byte, store->value)) << (8 * byte));
    }
    const Stmt whole = Store::make(store->name, reinterpret(UInt(8, 4), simplify(word)),
                                   Ramp::make(at(0, store->index), 1, 4), store->param,
                                   const_true(4), ModulusRemainder(4, 0));
    return IfThenElse::make(at(0, branch->condition) && at(3, branch->condition), whole, loop);
  }

 private:
  static Stmt without_lets(Stmt body) {
    while (const auto* let = body.as<LetStmt>())
      body = substitute(let->name, let->value, let->body);
    return body;
  }

  std::string byte_;
};

}  // namespace lowering

// The update, on the promise that no two points of its domain touch the same place. Unlike
// allow_race_conditions, this also lets its loops be reordered.
inline Halide::Stage without_overlap(Halide::Func func) {
  using Halide::Internal::DimType;
  for (auto& loop : func.function().update().schedule().dims()) {
    if (loop.dim_type == DimType::ImpureRVar) loop.dim_type = DimType::PureRVar;
  }
  return func.update();
}

// `byte` is an innermost loop over an aligned word, and stores the bytes that fall in an interval.
// Where all four do, this stores them at once. Halide's predicated vectors fail on OpenCL.
inline void store_whole_words(Halide::Pipeline pipeline, const Halide::RVar& byte) {
  pipeline.add_custom_lowering_pass(new lowering::StoreWholeWords(byte.name()));
}

}  // namespace sylvite
