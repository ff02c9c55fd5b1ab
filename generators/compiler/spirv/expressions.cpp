#include "generators/compiler/spirv/expressions.h"

#include <spirv/unified1/GLSL.std.450.h>

#include "generators/compiler/halide_ir.h"
#include "generators/compiler/spirv/instructions.h"
#include "generators/compiler/spirv/rewrites.h"

namespace sylvite::spirv {

using namespace ir;

namespace {

template <class Choice>
Choice by_type(const Type& type, Choice if_float, Choice if_signed, Choice if_unsigned) {
  if (type.is_float()) return if_float;
  return type.is_int() ? if_signed : if_unsigned;
}

}  // namespace

Lanes ExpressionEmitter::emit(const Expr& expr) {
  result.clear();
  expr.accept(this);
  if (static_cast<int>(result.size()) != expr.type().lanes()) {
    require(false, "a Vulkan kernel cannot compute " + to_text(expr));
  }
  return result;
}

Id ExpressionEmitter::joined(const Lanes& lanes, const Type& type) {
  if (type.is_scalar()) return lanes[0];
  return builder.pure(spv::OpCompositeConstruct, builder.type(type), lanes);
}

Lanes ExpressionEmitter::split(Id value, const Type& type) {
  if (type.is_scalar()) return {value};
  Lanes lanes;
  for (int i = 0; i < type.lanes(); ++i) {
    lanes.push_back(builder.pure(spv::OpCompositeExtract, builder.type(type.element_of()),
                                 {value, static_cast<std::uint32_t>(i)}));
  }
  return lanes;
}

Lanes ExpressionEmitter::bit_cast(const Lanes& value, const Type& from, const Type& to) {
  if (builder.type(from.element_of()) == builder.type(to.element_of())) return value;
  const int bits = std::max(from.bits(), to.bits());
  const Type source = from.with_lanes(bits / from.bits()), target = to.with_lanes(bits / to.bits());
  if (std::max(source.lanes(), target.lanes()) > 4) {  // SPIR-V has no such vector.
    const Type words = UInt(32, from.bits() * from.lanes() / 32);
    return bit_cast(bit_cast(value, from, words), words, to);
  }
  Lanes all;
  for (auto first = value.begin(); first != value.end(); first += source.lanes()) {
    const Id piece = joined({first, first + source.lanes()}, source);
    const Lanes lanes = split(builder.pure(spv::OpBitcast, builder.type(target), {piece}), target);
    all.insert(all.end(), lanes.begin(), lanes.end());
  }
  return all;
}

void ExpressionEmitter::by_lane(const Operands& operands,
                                const std::function<Id(const Words&)>& each) {
  std::vector<Lanes> values;
  std::size_t lanes = 1;
  for (const Expr& operand : operands) {
    lanes = std::max(lanes, values.emplace_back(emit(operand)).size());
  }
  result.clear();
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    Words own;
    for (const Lanes& value : values) own.push_back(value[value.size() == 1 ? 0 : lane]);
    result.push_back(each(own));
  }
}

void ExpressionEmitter::apply(spv::Op op, const Type& type, const Operands& operands) {
  const bool rounds =
      op == spv::OpFAdd || op == spv::OpFSub || op == spv::OpFMul || op == spv::OpFDiv;
  by_lane(operands, [&](const Words& x) {
    return builder.pure(op, builder.type(type.element_of()), x, exact_ && rounds);
  });
}

void ExpressionEmitter::apply_glsl(std::uint32_t function, const Type& type,
                                   const Operands& operands) {
  by_lane(operands, [&](const Words& x) {
    return builder.glsl(function, builder.type(type.element_of()), x);
  });
}

void ExpressionEmitter::emit_rewritten(const Operands& operands,
                                       const std::function<Expr(const Operands&)>& rewrite,
                                       bool exact) {
  Operands named;
  std::vector<ScopedBinding<Lanes>> bindings;
  for (const Expr& operand : operands) {
    if (is_const(operand)) {
      named.push_back(operand);
      continue;
    }
    const std::string name = "operand$" + std::to_string(operand_names_++);
    bindings.emplace_back(variables, name, emit(operand));
    named.push_back(Variable::make(operand.type(), name));
  }
  const ScopedValue<bool> strictness(exact_, exact);
  const Expr rewritten = rewrite(named);
  result = emit(exact ? rewritten : common_subexpression_elimination(rewritten));
}

void ExpressionEmitter::visit(const IntImm* constant) {
  result = {builder.constant(constant->type, constant->value)};
}

void ExpressionEmitter::visit(const UIntImm* constant) {
  result = {builder.constant(constant->type, constant->value)};
}

void ExpressionEmitter::visit(const FloatImm* constant) {
  if (constant->type.bits() == 16) {
    result = {builder.constant(constant->type, Halide::float16_t(constant->value).to_bits())};
    return;
  }
  const uint64_t bits = constant->type.bits() == 64
                            ? reinterpret_bits<uint64_t>(constant->value)
                            : reinterpret_bits<uint32_t>(static_cast<float>(constant->value));
  result = {builder.constant(constant->type, bits)};
}

void ExpressionEmitter::visit(const Variable* variable) {
  const Lanes* known = variables.find(variable->name);
  result = known ? *known : emit(arguments.scalar(variable));
}

void ExpressionEmitter::visit(const Let* let) {
  const ScopedBinding<Lanes> binding(variables, let->name, emit(let->value));
  result = emit(let->body);
}

void ExpressionEmitter::visit(const Cast* cast) {
  const Expr& x = cast->value;
  const Type from = x.type(), to = cast->type;
  if (from.is_float() == to.is_float() && from.bits() == to.bits()) {
    result = emit(x);
  } else if (to.is_bool()) {
    result = emit(NE::make(x, make_zero(from)));
  } else if (from.is_bool()) {
    apply(spv::OpSelect, to, {x, make_one(to), make_zero(to)});
  } else if (from.is_float()) {
    apply(by_type(to, spv::OpFConvert, spv::OpConvertFToS, spv::OpConvertFToU), to, {x});
  } else if (to.is_float()) {
    apply(from.is_int() ? spv::OpConvertSToF : spv::OpConvertUToF, to, {x});
  } else {
    apply(from.is_int() ? spv::OpSConvert : spv::OpUConvert, to, {x});
  }
}

void ExpressionEmitter::visit(const Reinterpret* cast) {
  result = bit_cast(emit(cast->value), cast->value.type(), cast->type);
}

void ExpressionEmitter::visit(const Add* op) {
  apply(op->type.is_float() ? spv::OpFAdd : spv::OpIAdd, op->type, {op->a, op->b});
}

void ExpressionEmitter::visit(const Sub* op) {
  apply(op->type.is_float() ? spv::OpFSub : spv::OpISub, op->type, {op->a, op->b});
}

void ExpressionEmitter::visit(const Mul* op) {
  apply(op->type.is_float() ? spv::OpFMul : spv::OpIMul, op->type, {op->a, op->b});
}

void ExpressionEmitter::visit(const Div* op) {
  if (op->type.is_float()) return apply(spv::OpFDiv, op->type, {op->a, op->b});
  emit_rewritten({op->a, op->b}, [](const Operands& x) { return rewritten_quotient(x[0], x[1]); });
}

void ExpressionEmitter::visit(const Mod* op) {
  emit_rewritten({op->a, op->b}, [](const Operands& x) { return rewritten_remainder(x[0], x[1]); });
}

void ExpressionEmitter::visit(const Min* op) {
  if (op->type.is_bool()) return apply(spv::OpLogicalAnd, op->type, {op->a, op->b});
  apply_glsl(by_type(op->type, GLSLstd450FMin, GLSLstd450SMin, GLSLstd450UMin), op->type,
             {op->a, op->b});
}

void ExpressionEmitter::visit(const Max* op) {
  if (op->type.is_bool()) return apply(spv::OpLogicalOr, op->type, {op->a, op->b});
  apply_glsl(by_type(op->type, GLSLstd450FMax, GLSLstd450SMax, GLSLstd450UMax), op->type,
             {op->a, op->b});
}

void ExpressionEmitter::visit(const EQ* op) {
  const spv::Op whole = op->a.type().is_bool() ? spv::OpLogicalEqual : spv::OpIEqual;
  apply(op->a.type().is_float() ? spv::OpFOrdEqual : whole, op->type, {op->a, op->b});
}

void ExpressionEmitter::visit(const NE* op) {
  const spv::Op whole = op->a.type().is_bool() ? spv::OpLogicalNotEqual : spv::OpINotEqual;
  apply(op->a.type().is_float() ? spv::OpFUnordNotEqual : whole, op->type, {op->a, op->b});
}

void ExpressionEmitter::visit(const LT* op) {
  if (op->a.type().is_bool()) return apply(spv::OpLogicalAnd, op->type, {!op->a, op->b});
  apply(by_type(op->a.type(), spv::OpFOrdLessThan, spv::OpSLessThan, spv::OpULessThan), op->type,
        {op->a, op->b});
}

void ExpressionEmitter::visit(const LE* op) {
  if (op->a.type().is_bool()) return apply(spv::OpLogicalOr, op->type, {!op->a, op->b});
  apply(
      by_type(op->a.type(), spv::OpFOrdLessThanEqual, spv::OpSLessThanEqual, spv::OpULessThanEqual),
      op->type, {op->a, op->b});
}

void ExpressionEmitter::visit(const GT* op) { result = emit(LT::make(op->b, op->a)); }

void ExpressionEmitter::visit(const GE* op) { result = emit(LE::make(op->b, op->a)); }

void ExpressionEmitter::visit(const And* op) { apply(spv::OpLogicalAnd, op->type, {op->a, op->b}); }

void ExpressionEmitter::visit(const Or* op) { apply(spv::OpLogicalOr, op->type, {op->a, op->b}); }

void ExpressionEmitter::visit(const Not* op) { apply(spv::OpLogicalNot, op->type, {op->a}); }

void ExpressionEmitter::visit(const Select* op) {
  apply(spv::OpSelect, op->type, {op->condition, op->true_value, op->false_value});
}

void ExpressionEmitter::visit(const Ramp* ramp) {
  Lanes all;
  const Type type = ramp->base.type();
  for (int i = 0; i < ramp->lanes; ++i) {
    const Expr step = simplify(Mul::make(ramp->stride, make_const(type, i)));
    const Lanes lanes = emit(i == 0 ? ramp->base : Add::make(ramp->base, step));
    all.insert(all.end(), lanes.begin(), lanes.end());
  }
  result = all;
}

void ExpressionEmitter::visit(const Broadcast* broadcast) {
  const Lanes lanes = emit(broadcast->value);
  for (int i = 1; i < broadcast->lanes; ++i)
    result.insert(result.end(), lanes.begin(), lanes.end());
}

void ExpressionEmitter::visit(const Shuffle* shuffle) {
  Lanes all;
  for (const Expr& vector : shuffle->vectors) {
    const Lanes lanes = emit(vector);
    all.insert(all.end(), lanes.begin(), lanes.end());
  }
  result.clear();
  for (const int index : shuffle->indices) result.push_back(all.at(index));
}

void ExpressionEmitter::emit_lazy_select(const Call* call) {
  Expr condition = call->args[0];
  if (const auto* broadcast = condition.as<Broadcast>()) condition = broadcast->value;
  if (condition.type().is_vector()) {
    std::vector<Expr> lanes(call->type.lanes());
    for (int i = 0; i < call->type.lanes(); ++i) lanes[i] = extract_lane(call, i);
    result = emit(Shuffle::make_concat(lanes));
    return;
  }
  const Expr otherwise = call->args.size() == 3 ? call->args[2] : make_zero(call->type);
  const Id chooses = emit(condition)[0];
  result = builder.branch(
      chooses, [&] { return emit(call->args[1]); }, [&] { return emit(otherwise); },
      builder.type(call->type.element_of()));
}

bool ExpressionEmitter::emit_integer_call(const Call* call) {
  const Type type = call->type;
  const auto is = [&](Call::IntrinsicOp intrinsic, spv::Op op) {
    if (call->is_intrinsic(intrinsic)) apply(op, type, call->args);
    return call->is_intrinsic(intrinsic);
  };
  if (type.is_bool()) {
    return is(Call::bitwise_and, spv::OpLogicalAnd) || is(Call::bitwise_or, spv::OpLogicalOr) ||
           is(Call::bitwise_xor, spv::OpLogicalNotEqual) ||
           is(Call::bitwise_not, spv::OpLogicalNot);
  }
  if (call->is_intrinsic(Call::abs)) {
    apply_glsl(GLSLstd450SAbs, type, call->args);
    return true;
  }
  // Halide shifts the other way by a negative amount.
  if (call->args.size() == 2 &&
      (call->args[1].type().is_uint() || is_positive_const(call->args[1]))) {
    const spv::Op right = type.is_int() ? spv::OpShiftRightArithmetic : spv::OpShiftRightLogical;
    if (is(Call::shift_left, spv::OpShiftLeftLogical) || is(Call::shift_right, right)) return true;
  }
  return is(Call::bitwise_and, spv::OpBitwiseAnd) || is(Call::bitwise_or, spv::OpBitwiseOr) ||
         is(Call::bitwise_xor, spv::OpBitwiseXor) || is(Call::bitwise_not, spv::OpNot) ||
         is(Call::div_round_to_zero, type.is_int() ? spv::OpSDiv : spv::OpUDiv) ||
         (type.bits() == 32 && is(Call::popcount, spv::OpBitCount));
}

bool ExpressionEmitter::emit_float_call(const Call* call) {
  static const std::map<std::string, GLSLstd450> of_any_width{
      {"abs", GLSLstd450FAbs},
      {"round", GLSLstd450RoundEven},
      {"floor", GLSLstd450Floor},
      {"ceil", GLSLstd450Ceil},
      {"trunc", GLSLstd450Trunc},
      {"sqrt", GLSLstd450Sqrt},
      {"fast_inverse_sqrt", GLSLstd450InverseSqrt}};
  static const std::map<std::string, GLSLstd450> of_float32{
      {"exp_f32", GLSLstd450Exp},   {"log_f32", GLSLstd450Log},   {"sin_f32", GLSLstd450Sin},
      {"cos_f32", GLSLstd450Cos},   {"tan_f32", GLSLstd450Tan},   {"asin_f32", GLSLstd450Asin},
      {"acos_f32", GLSLstd450Acos}, {"atan_f32", GLSLstd450Atan}, {"atan2_f32", GLSLstd450Atan2}};
  const std::string function = call->name.substr(0, call->name.rfind("_f"));
  if (function == "is_nan" || function == "is_inf") {
    apply(function == "is_nan" ? spv::OpIsNan : spv::OpIsInf, call->type, call->args);
  } else if (of_any_width.count(function) != 0) {
    apply_glsl(of_any_width.at(function), call->type, call->args);
  } else if (of_float32.count(call->name) != 0) {
    apply_glsl(of_float32.at(call->name), call->type, call->args);
  } else {
    return false;
  }
  return true;
}

void ExpressionEmitter::visit(const Call* call) {
  if (call->is_intrinsic(Call::if_then_else)) return emit_lazy_select(call);
  if (const Instruction* instruction = Instruction::called_as(call->name)) {
    return by_lane(call->args,
                   [&](const Words& x) { return emit_instruction(builder, *instruction, x); });
  }
  if (call->name == Arguments::scalar_word_call) {
    result = {arguments.scalar_word(call->args[0].as<IntImm>()->value)};
    return;
  }
  const bool takes_floats = !call->args.empty() && call->args[0].type().is_float();
  if (takes_floats ? emit_float_call(call) : emit_integer_call(call)) return;

  const bool is_strict = call->is_strict_float_intrinsic();
  const auto rewrite = [&](const Operands& operands) {
    const Expr same = Call::make(call->type, call->name, operands, call->call_type);
    const Expr simpler =
        is_strict ? unstrictify_float(same.as<Call>()) : rewritten_call(same.as<Call>());
    require(simpler.defined(), "a Vulkan kernel cannot call " + call->name);
    return simpler;
  };
  emit_rewritten(call->args, rewrite, is_strict);
}

}  // namespace sylvite::spirv
