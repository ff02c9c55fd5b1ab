#include "tests/compiler/statements.h"

#include <algorithm>
#include <numeric>
#include <sstream>

namespace sylvite::test::code {
namespace {

// A pipeline with the three arguments. Hand-written code takes the place of its one stage.
struct Frame {
  ImageParam in{Int(32), 1, "in"};
  Param<int> n{"n"};
  Func out{"out"};

  Frame() {
    const Var x;
    out(x) = in(x) + n;
  }
};

Frame& frame() {
  static Frame only;
  return only;
}

Parameter parameter_of(const std::string& array) {
  if (array == "in") return frame().in.parameter();
  return array == "out" ? frame().out.output_buffer().parameter() : Parameter();
}

class PutInFrame : public IRMutator {
 public:
  explicit PutInFrame(Stmt code) : code_(std::move(code)) {}

 protected:
  using IRMutator::visit;
  Stmt visit(const ProducerConsumer* stage) override {
    return mutate(stage->name == "out" ? code_ : stage->body);
  }
  Stmt visit(const For* gpu_or_serial) override {
    return loop(gpu_or_serial->name, extent_of(gpu_or_serial), mutate(gpu_or_serial->body));
  }
  Expr visit(const Call* call) override {
    return call->name == "sylvite_buffer_origin" ? Expr(2) : IRMutator::visit(call);
  }

 private:
  Stmt code_;
};

std::string printed(const Stmt& code) {
  std::ostringstream text;
  text << code;
  return text.str();
}

}  // namespace

Expr var(const std::string& name, const Type& type) { return Variable::make(type, name); }

Expr load(const std::string& array, const Expr& index) {
  const int lanes = index.type().lanes();
  return Load::make(Int(32, lanes), array, index, {}, parameter_of(array), const_true(lanes), {});
}

Stmt store(const std::string& array, const Expr& index, const Expr& value) {
  return Store::make(array, value, index, parameter_of(array), const_true(index.type().lanes()),
                     {});
}

Stmt steps(const std::vector<Stmt>& list) { return Block::make(list); }

Stmt nothing() { return Evaluate::make(0); }

Stmt let(const std::string& name, const Expr& value, const Stmt& body) {
  return LetStmt::make(name, value, body);
}

Stmt when(const Expr& condition, const Stmt& yes, const Stmt& no) {
  return IfThenElse::make(condition, yes, no);
}

Stmt loop(const std::string& name, const Expr& extent, const Stmt& body, ForType type) {
  return For::make(name, 0, extent, type, Partition::Auto, DeviceAPI::None, body);
}

Stmt produce(const Func& func, const Stmt& body) {
  return ProducerConsumer::make_produce(func.name(), body);
}

Stmt registers(const std::string& array, int size, const Stmt& body) {
  return Allocate::make(array, Int(32), MemoryType::Register, {size}, const_true(), body);
}

Stmt shared(const std::string& array, int size, const Stmt& body) {
  return Allocate::make(array, Int(32), MemoryType::GPUShared, {size}, const_true(), body);
}

Stmt block_of(const Expr& threads, const Stmt& body) {
  return loop(gpu_block_name(0), 1, loop(gpu_thread_name(0), threads, body, ForType::GPUThread),
              ForType::GPUBlock);
}

Expr thread() { return var(gpu_thread_name(0)); }

Stmt barrier(int fences) {
  return Evaluate::make(Call::make(Int(32), Call::gpu_thread_barrier, {fences}, Call::Intrinsic));
}

std::vector<std::vector<int>> outputs_of(const Stmt& code) {
  constexpr int size = 16;
  Buffer<int> in(size);
  std::iota(in.begin(), in.end(), 10);
  frame().in.set(in);
  Pipeline pipeline(frame().out);
  pipeline.add_custom_lowering_pass(new PutInFrame(code));
  std::vector<std::vector<int>> outputs;
  for (int n = -4; n < 12; ++n) {
    frame().n.set(n);
    Buffer<int> out(size);
    out.fill(0);
    pipeline.realize(out, target_for("cpu"));
    outputs.emplace_back(out.begin(), out.end());
  }
  return outputs;
}

testing::AssertionResult is_printed_as(const Stmt& actual, const Stmt& expected) {
  if (printed(actual) == printed(expected)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "it gives\n"
                                     << printed(actual) << "and not\n"
                                     << printed(expected);
}

testing::AssertionResult rewrites(const Pass& pass, const Stmt& before, const Stmt& after) {
  const Pass::Result result = pass.run(before);
  if (result.matches == 0) return testing::AssertionFailure() << "it reports no match";
  return is_printed_as(result.code, after);
}

testing::AssertionResult leaves(const Pass& pass, const Stmt& code) {
  const Pass::Result result = pass.run(code);
  if (result.matches != 0) return testing::AssertionFailure() << "it reports a match";
  return is_printed_as(result.code, code);
}

testing::AssertionResult refuses(const Pass& pass, const Stmt& code, const std::string& words) {
  return throws(words, [&] { pass.run(code); });
}

testing::AssertionResult preserves(const Pass& pass, const Stmt& code) {
  const Pass::Result result = pass.run(code);
  if (result.matches == 0) return testing::AssertionFailure() << "it reports no match";
  const auto before = outputs_of(code), after = outputs_of(result.code);
  const auto is_zero = [](const std::vector<int>& out) { return out == std::vector<int>(16); };
  if (std::all_of(before.begin(), before.end(), is_zero)) {
    return testing::AssertionFailure() << "the code writes nothing";
  }
  if (before == after) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the outputs were " << testing::PrintToString(before)
                                     << ", and are " << testing::PrintToString(after);
}

}  // namespace sylvite::test::code
