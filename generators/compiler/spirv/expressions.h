// Turns Halide's expressions into SPIR-V. A vector becomes one scalar for each lane, as it would in
// a GPU's registers, so any width and any shuffle will do.
#pragma once

#include "generators/compiler/spirv/arguments.h"
#include "generators/compiler/spirv/builder.h"

namespace sylvite::spirv {

using Lanes = Words;

class ExpressionEmitter : public Halide::Internal::IRVisitor {
 protected:
  explicit ExpressionEmitter(bool has_push_constants) : arguments(builder, has_push_constants) {}

  Lanes emit(const Halide::Expr& expr);
  // The same bits as another type, which may have another number of lanes.
  Lanes bit_cast(const Lanes& value, const Halide::Type& from, const Halide::Type& to);
  // Between a value of SPIR-V's own vector type and its lanes.
  Id joined(const Lanes& lanes, const Halide::Type& type);
  Lanes split(Id value, const Halide::Type& type);

  Builder builder;
  Arguments arguments;
  Halide::Internal::Scope<Lanes> variables;
  Lanes result;  // Each visit of an expression leaves its value here.

  using IRVisitor::visit;
  void visit(const Halide::Internal::IntImm* constant) override;
  void visit(const Halide::Internal::UIntImm* constant) override;
  void visit(const Halide::Internal::FloatImm* constant) override;
  void visit(const Halide::Internal::Variable* variable) override;
  void visit(const Halide::Internal::Let* let) override;
  void visit(const Halide::Internal::Cast* cast) override;
  void visit(const Halide::Internal::Reinterpret* cast) override;
  void visit(const Halide::Internal::Add* op) override;
  void visit(const Halide::Internal::Sub* op) override;
  void visit(const Halide::Internal::Mul* op) override;
  void visit(const Halide::Internal::Div* op) override;
  void visit(const Halide::Internal::Mod* op) override;
  void visit(const Halide::Internal::Min* op) override;
  void visit(const Halide::Internal::Max* op) override;
  void visit(const Halide::Internal::EQ* op) override;
  void visit(const Halide::Internal::NE* op) override;
  void visit(const Halide::Internal::LT* op) override;
  void visit(const Halide::Internal::LE* op) override;
  void visit(const Halide::Internal::GT* op) override;
  void visit(const Halide::Internal::GE* op) override;
  void visit(const Halide::Internal::And* op) override;
  void visit(const Halide::Internal::Or* op) override;
  void visit(const Halide::Internal::Not* op) override;
  void visit(const Halide::Internal::Select* op) override;
  void visit(const Halide::Internal::Ramp* ramp) override;
  void visit(const Halide::Internal::Broadcast* broadcast) override;
  void visit(const Halide::Internal::Shuffle* shuffle) override;
  void visit(const Halide::Internal::Call* call) override;

 private:
  using Operands = std::vector<Halide::Expr>;

  // Sets the result to `each` of the operands' first lanes, of their second, and so on.
  void by_lane(const Operands& operands, const std::function<Id(const Words&)>& each);
  void apply(spv::Op op, const Halide::Type& type, const Operands& operands);
  void apply_glsl(std::uint32_t function, const Halide::Type& type, const Operands& operands);
  // Evaluates the operands once, and then what `rewrite` makes of their values.
  void emit_rewritten(const Operands& operands,
                      const std::function<Halide::Expr(const Operands&)>& rewrite,
                      bool exact = false);
  void emit_lazy_select(const Halide::Internal::Call* call);
  // These return false if SPIR-V has no instruction for the call.
  bool emit_integer_call(const Halide::Internal::Call* call);
  bool emit_float_call(const Halide::Internal::Call* call);

  bool exact_ = false;  // Whether the operation at hand is under strict_float.
  int operand_names_ = 0;
};

}  // namespace sylvite::spirv
