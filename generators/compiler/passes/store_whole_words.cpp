#include <utility>

#include "generators/compiler/halide_ir.h"
#include "generators/compiler/passes.h"

namespace sylvite {
namespace {

using namespace ir;

class StoreWholeWords : public IRMutator {
 public:
  explicit StoreWholeWords(std::string byte) : byte_(std::move(byte)) {}
  int matches = 0;

 protected:
  using IRMutator::visit;

  Stmt visit(const For* loop) override {
    if (!is_loop_over(loop, byte_)) return IRMutator::visit(loop);
    require(is_const_zero(loop->min) && is_const(extent_of(loop), 4),
            loop->name + " must run from 0 to 3");
    const Stmt body = without_lets(loop->body);
    const auto* branch = body.as<IfThenElse>();
    const Stmt guarded = branch ? without_lets(branch->then_case) : Stmt();
    const auto* store = guarded.as<Store>();
    require(store != nullptr && store->value.type() == UInt(8),
            loop->name + " is not a loop over guarded stores of bytes");

    const auto at = [&](int byte, const Expr& expr) { return substitute(loop->name, byte, expr); };
    Expr word = Expr(0U);
    for (int byte = 0; byte < 4; ++byte) {
      require(is_const(simplify(at(byte, store->index) - at(0, store->index)), byte),
              loop->name + " does not store neighbouring bytes");
      word = word | (cast<uint32_t>(at(byte, store->value)) << (8 * byte));
    }
    ++matches;
    const Stmt whole = Store::make(store->name, reinterpret(UInt(8, 4), simplify(word)),
                                   Ramp::make(at(0, store->index), 1, 4), store->param,
                                   const_true(4), ModulusRemainder(4, 0));
    return IfThenElse::make(at(0, branch->condition) && at(3, branch->condition), whole, loop);
  }

 private:
  static Stmt without_lets(Stmt body) {
    while (const auto* let = body.as<LetStmt>()) {
      body = substitute(let->name, let->value, let->body);
    }
    return body;
  }

  std::string byte_;
};

}  // namespace

Pass store_whole_words(const Halide::RVar& byte) {
  return pass_of<StoreWholeWords>("store_whole_words", Phase::guards, byte.name());
}

}  // namespace sylvite
