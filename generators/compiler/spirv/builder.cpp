#include "generators/compiler/spirv/builder.h"

#include <cstring>

#include "generators/compiler/halide_ir.h"

namespace sylvite::spirv {
namespace {

Words joined(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

void append(Words& section, spv::Op op, const Words& operands) {
  section.push_back(static_cast<std::uint32_t>((operands.size() + 1) << spv::WordCountShift) | op);
  section.insert(section.end(), operands.begin(), operands.end());
}

}  // namespace

Words words_of(const std::string& text) {
  Words words((text.size() / 4) + 1);
  std::memcpy(words.data(), text.data(), text.size());
  return words;
}

Builder::Builder() { require_capability(spv::CapabilityShader); }

void Builder::require_capability(spv::Capability capability, const std::string& extension) {
  capabilities_.insert(capability);
  if (!extension.empty()) extensions_.insert(extension);
}

void Builder::set_mode(spv::ExecutionMode mode, const Words& operands) {
  append(modes_, spv::OpExecutionMode, joined({function_, mode}, operands));
}

void Builder::decorate(Id target, spv::Decoration decoration, const Words& operands) {
  append(decorations_, spv::OpDecorate, joined({target, decoration}, operands));
}

void Builder::set_member_offset(Id structure, std::uint32_t member, std::uint32_t bytes) {
  append(decorations_, spv::OpMemberDecorate, {structure, member, spv::DecorationOffset, bytes});
}

Id Builder::declared_once(spv::Op op, const Words& before_id, const Words& after_id) {
  const auto [known, is_new] = declared_.try_emplace(joined(joined({op}, before_id), after_id));
  if (is_new) {
    known->second = new_id();
    append(declarations_, op, joined(joined(before_id, {known->second}), after_id));
  }
  return known->second;
}

Id Builder::type(const Halide::Type& type) {
  if (type.is_vector()) {
    return this->type(spv::OpTypeVector,
                      {this->type(type.element_of()), static_cast<std::uint32_t>(type.lanes())});
  }
  if (type.is_bool()) return this->type(spv::OpTypeBool, {});
  const auto bits = static_cast<std::uint32_t>(type.bits());
  if (type.is_int_or_uint()) {
    if (bits == 8) require_capability(spv::CapabilityInt8);
    if (bits == 16) require_capability(spv::CapabilityInt16);
    if (bits == 64) require_capability(spv::CapabilityInt64);
    return this->type(spv::OpTypeInt, {bits, 0});
  }
  ir::require(type.code() == Halide::Type::Float,
              "a Vulkan kernel has no pointers and no bfloat16; see to_real and to_stored");
  if (bits == 16) require_capability(spv::CapabilityFloat16);
  if (bits == 64) require_capability(spv::CapabilityFloat64);
  if (declared_.count({spv::OpTypeFloat, bits}) == 0) {
    // Without this, a driver may assume that no value is an infinity or a NaN.
    require_capability(spv::CapabilitySignedZeroInfNanPreserve, "SPV_KHR_float_controls");
    set_mode(spv::ExecutionModeSignedZeroInfNanPreserve, {bits});
    if (bits == 16) {
      // A driver would otherwise choose how a conversion rounds, and whether it keeps subnormals.
      require_capability(spv::CapabilityRoundingModeRTE);
      set_mode(spv::ExecutionModeRoundingModeRTE, {bits});
      require_capability(spv::CapabilityDenormPreserve);
      set_mode(spv::ExecutionModeDenormPreserve, {bits});
    }
  }
  return this->type(spv::OpTypeFloat, {bits});
}

Id Builder::type(spv::Op kind, const Words& operands) { return declared_once(kind, {}, operands); }

Id Builder::new_type(spv::Op kind, const Words& operands) {
  const Id id = new_id();
  append(declarations_, kind, joined({id}, operands));
  return id;
}

Id Builder::pointer(spv::StorageClass storage, Id pointee) {
  return type(spv::OpTypePointer, {storage, pointee});
}

Id Builder::constant(const Halide::Type& scalar, std::uint64_t bits) {
  if (scalar.is_bool()) {
    return declared_once(bits != 0 ? spv::OpConstantTrue : spv::OpConstantFalse, {type(scalar)},
                         {});
  }
  Words value{static_cast<std::uint32_t>(bits)};
  if (scalar.bits() < 32) value[0] &= (1U << scalar.bits()) - 1;
  if (scalar.bits() == 64) value.push_back(static_cast<std::uint32_t>(bits >> 32));
  return declared_once(spv::OpConstant, {type(scalar)}, value);
}

Id Builder::new_constant(spv::Op kind, Id type, const Words& operands) {
  const Id id = new_id();
  append(declarations_, kind, joined({type, id}, operands));
  return id;
}

Id Builder::variable(Id id, spv::StorageClass storage, Id pointee) {
  const Id pointer_type = pointer(storage, pointee);
  append(storage == spv::StorageClassFunction ? local_variables_ : declarations_, spv::OpVariable,
         {pointer_type, id, storage});
  if (storage == spv::StorageClassInput) inputs_.push_back(id);
  return id;
}

void Builder::statement(spv::Op op, const Words& operands) { append(code_, op, operands); }

Id Builder::instruction(spv::Op op, Id type, const Words& operands) {
  const Id id = new_id();
  statement(op, joined({type, id}, operands));
  return id;
}

Id Builder::pure(spv::Op op, Id type, const Words& operands, bool exact) {
  const auto [known, is_new] = results_.try_emplace(joined({op, type, exact ? 1U : 0U}, operands));
  if (is_new) {
    known->second = instruction(op, type, operands);
    if (exact) decorate(known->second, spv::DecorationNoContraction);
    results_in_order_.push_back(known);
  }
  return known->second;
}

Id Builder::glsl(std::uint32_t function, Id type, const Words& operands) {
  return pure(spv::OpExtInst, type, joined({glsl_, function}, operands));
}

void Builder::start_block(Id label) {
  statement(spv::OpLabel, {label});
  block_ = label;
}

Words Builder::in_own_scope(const Side& body) {
  const std::size_t before = results_in_order_.size();
  Words values = body();
  for (; results_in_order_.size() > before; results_in_order_.pop_back()) {
    results_.erase(results_in_order_.back());
  }
  return values;
}

Words Builder::branch(Id condition, const Side& yes, const Side& no, Id type) {
  const Id yes_label = new_id(), no_label = no ? new_id() : 0, merge = new_id();
  statement(spv::OpSelectionMerge, {merge, spv::SelectionControlMaskNone});
  statement(spv::OpBranchConditional, {condition, yes_label, no ? no_label : merge});
  const auto run = [&](Id label, const Side& side) {
    start_block(label);
    const Words values = in_own_scope(side);
    statement(spv::OpBranch, {merge});
    // A side that branches again ends in another block than it starts in.
    return std::pair(values, block_);
  };
  const auto [yes_values, yes_end] = run(yes_label, yes);
  const auto [no_values, no_end] = no ? run(no_label, no) : std::pair(Words{}, Id{0});
  start_block(merge);
  Words values;
  for (std::size_t i = 0; i < yes_values.size(); ++i) {
    values.push_back(instruction(spv::OpPhi, type, {yes_values[i], yes_end, no_values[i], no_end}));
  }
  return values;
}

void Builder::loop(Id first, Id end, const std::function<void(Id)>& body) {
  const Id before = block_, header = new_id(), inside = new_id(), step = new_id();
  const Id merge = new_id(), next = new_id(), integer = type(Halide::Int(32));
  statement(spv::OpBranch, {header});
  start_block(header);
  const Id counter = instruction(spv::OpPhi, integer, {first, before, next, step});
  const Id goes_on = instruction(spv::OpSLessThan, type(Halide::Bool()), {counter, end});
  statement(spv::OpLoopMerge, {merge, step, spv::LoopControlMaskNone});
  statement(spv::OpBranchConditional, {goes_on, inside, merge});
  start_block(inside);
  in_own_scope([&] {
    body(counter);
    return Words{};
  });
  statement(spv::OpBranch, {step});
  start_block(step);
  statement(spv::OpIAdd, {integer, next, counter, word(1)});
  statement(spv::OpBranch, {header});
  start_block(merge);
}

void Builder::repeat_until(const std::function<Id()>& body) {
  const Id header = new_id(), again = new_id(), merge = new_id();
  statement(spv::OpBranch, {header});
  start_block(header);
  const Id is_done = body();
  statement(spv::OpLoopMerge, {merge, again, spv::LoopControlMaskNone});
  statement(spv::OpBranchConditional, {is_done, merge, again});
  start_block(again);
  statement(spv::OpBranch, {header});
  start_block(merge);
}

Words Builder::finish(const std::string& entry_point) {
  const Id nothing = type(spv::OpTypeVoid, {}), signature = type(spv::OpTypeFunction, {nothing});
  constexpr std::uint32_t version_1_3 = 0x10300;
  Words module{spv::MagicNumber, version_1_3, 0, next_id_, 0};
  for (const spv::Capability capability : capabilities_) {
    append(module, spv::OpCapability, {capability});
  }
  for (const std::string& name : extensions_) append(module, spv::OpExtension, words_of(name));
  append(module, spv::OpExtInstImport, joined({glsl_}, words_of("GLSL.std.450")));
  append(module, spv::OpMemoryModel, {spv::AddressingModelLogical, spv::MemoryModelGLSL450});
  append(module, spv::OpEntryPoint,
         joined(joined({spv::ExecutionModelGLCompute, function_}, words_of(entry_point)), inputs_));
  module = joined(joined(joined(module, modes_), decorations_), declarations_);
  append(module, spv::OpFunction, {nothing, function_, spv::FunctionControlMaskNone, signature});
  append(module, spv::OpLabel, {first_block_});
  module = joined(joined(module, local_variables_), code_);
  append(module, spv::OpReturn, {});
  append(module, spv::OpFunctionEnd, {});
  return module;
}

}  // namespace sylvite::spirv
