// Lowered code written by hand, so that a test shows exactly what a pass is given and gives back.
//
// The code may use the arguments `in` and `out`, which hold 16 int32 each, and the int32 `n`.
#pragma once

#include "generators/compiler/halide_ir.h"
#include "generators/compiler/pass.h"
#include "tests/compiler/jit.h"

namespace sylvite::test::code {

using namespace ir;

Expr var(const std::string& name, const Type& type = Int(32));
Expr load(const std::string& array, const Expr& index);
Stmt store(const std::string& array, const Expr& index, const Expr& value);

Stmt steps(const std::vector<Stmt>& list);
Stmt nothing();
Stmt let(const std::string& name, const Expr& value, const Stmt& body);
Stmt when(const Expr& condition, const Stmt& yes, const Stmt& no = {});
Stmt loop(const std::string& name, const Expr& extent, const Stmt& body,
          ForType type = ForType::Serial);
Stmt produce(const Func& func, const Stmt& body);
Stmt registers(const std::string& array, int size, const Stmt& body);
Stmt shared(const std::string& array, int size, const Stmt& body);

// One GPU block, in which `thread()` counts the threads.
Stmt block_of(const Expr& threads, const Stmt& body);
Expr thread();
// `fences` holds Halide's MemoryFenceType flags.
Stmt barrier(int fences = 0);

// What the code leaves in `out`, which starts as zeros, for each n from -4 to 11. `in` holds 10 to
// 25. It runs on the CPU, a block's threads in turn, and every buffer's origin is 2.
std::vector<std::vector<int>> outputs_of(const Stmt& code);

testing::AssertionResult is_printed_as(const Stmt& actual, const Stmt& expected);
testing::AssertionResult rewrites(const Pass& pass, const Stmt& before, const Stmt& after);
testing::AssertionResult leaves(const Pass& pass, const Stmt& code);
testing::AssertionResult refuses(const Pass& pass, const Stmt& code, const std::string& words);
// Whether the pass changes the code, and not its outputs.
testing::AssertionResult preserves(const Pass& pass, const Stmt& code);

}  // namespace sylvite::test::code
