#include "generators/compiler/finishers/opencl_c.h"

#include <map>

#include "generators/compiler/halide_ir.h"

namespace sylvite::finishers {
namespace {

using namespace ir;

// C widens narrow operands to int, so each result is cast back to its type.
std::string typed(const Type& type, const std::string& value) {
  return "((" + opencl_type(type) + ")(" + value + "))";
}

std::string infix(const Type& type, const Expr& a, const std::string& symbol, const Expr& b) {
  return typed(type, opencl_expression(a) + symbol + opencl_expression(b));
}

std::string applied(const std::string& function, const Expr& a, const Expr& b = {}) {
  return function + "(" + opencl_expression(a) + (b.defined() ? "," + opencl_expression(b) : "") +
         ")";
}

std::string intrinsic(const Call* call) {
  static const std::map<std::string, std::string> symbols{{"bitwise_and", "&"},
                                                          {"bitwise_or", "|"},
                                                          {"bitwise_xor", "^"},
                                                          {"shift_left", "<<"},
                                                          {"shift_right", ">>"}};
  if (call->is_intrinsic(Call::abs) && call->type.is_float()) return applied("fabs", call->args[0]);
  if (call->is_intrinsic(Call::round)) return applied("rint", call->args[0]);
  const auto symbol = symbols.find(call->name);
  require(symbol != symbols.end(), "a portable form for OpenCL cannot use " + call->name);
  return infix(call->type, call->args[0], symbol->second, call->args[1]);
}

}  // namespace

std::string opencl_type(const Halide::Type& type) {
  static const std::map<int, std::string> integers{{8, "char"}, {16, "short"}, {32, "int"}};
  if (type == Bool()) return "bool";
  if (type == Float(32)) return "float";
  require(type.is_scalar() && type.is_int_or_uint() && integers.count(type.bits()) != 0,
          "a portable form for OpenCL cannot use " + type_to_c_type(type, false));
  return (type.is_uint() ? "u" : "") + integers.at(type.bits());
}

std::string opencl_expression(const Halide::Expr& expr) {
  const Type type = expr.type();
  if (const auto* op = expr.as<Variable>()) return op->name;
  if (const auto* op = expr.as<IntImm>()) return typed(type, std::to_string(op->value));
  if (const auto* op = expr.as<UIntImm>()) return typed(type, std::to_string(op->value) + "u");
  if (const auto* op = expr.as<FloatImm>()) {
    const auto bits = reinterpret_bits<uint32_t>(static_cast<float>(op->value));
    return "as_float(" + std::to_string(bits) + "u)";
  }
  if (const auto* op = expr.as<Cast>()) return typed(type, opencl_expression(op->value));
  if (const auto* op = expr.as<Reinterpret>()) return applied("as_" + opencl_type(type), op->value);
  if (const auto* op = expr.as<Add>()) return infix(type, op->a, "+", op->b);
  if (const auto* op = expr.as<Sub>()) return infix(type, op->a, "-", op->b);
  if (const auto* op = expr.as<Mul>()) return infix(type, op->a, "*", op->b);
  if (const auto* op = expr.as<LT>()) return infix(type, op->a, "<", op->b);
  if (const auto* op = expr.as<LE>()) return infix(type, op->a, "<=", op->b);
  if (const auto* op = expr.as<GT>()) return infix(type, op->a, ">", op->b);
  if (const auto* op = expr.as<GE>()) return infix(type, op->a, ">=", op->b);
  if (const auto* op = expr.as<EQ>()) return infix(type, op->a, "==", op->b);
  if (const auto* op = expr.as<And>()) return infix(type, op->a, "&&", op->b);
  if (const auto* op = expr.as<Min>()) return applied("min", op->a, op->b);
  if (const auto* op = expr.as<Max>()) return applied("max", op->a, op->b);
  if (const auto* op = expr.as<Select>()) {
    return "(" + opencl_expression(op->condition) + "?" + opencl_expression(op->true_value) + ":" +
           opencl_expression(op->false_value) + ")";
  }
  const auto* call = expr.as<Call>();
  if (!call) require(false, "a portable form for OpenCL cannot use " + to_text(expr));
  return intrinsic(call);
}

}  // namespace sylvite::finishers
