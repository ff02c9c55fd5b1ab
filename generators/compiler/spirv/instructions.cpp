#include "generators/compiler/spirv/instructions.h"

#include "generators/compiler/halide_ir.h"
#include "generators/compiler/instruction_table.h"

namespace sylvite::spirv {
namespace {

using Halide::Bool;
using Halide::UInt;

// A warp is a subgroup here. Dispatch gives such kernels only to devices whose subgroups have 32
// lanes.
class Forms {
 public:
  Forms(Builder& builder, const Halide::Type& result)
      : builder_(&builder), result_(result), type_(builder.type(result)) {}

  Id multiply_high(const Words& x) {
    const Id product =
        builder_->pure(spv::OpUMulExtended, builder_->type(spv::OpTypeStruct, {type_, type_}), x);
    return compute(spv::OpCompositeExtract, {product, 1});
  }

  Id read_lane(const Words& x) {
    builder_->require_capability(spv::CapabilityGroupNonUniformShuffle);
    return builder_->instruction(spv::OpGroupNonUniformShuffle, type_, {subgroup(), x[0], x[1]});
  }

  // There is one vote for each bit, which a lane inverts if its own bit is clear.
  Id match_byte(const Words& x) {
    builder_->require_capability(spv::CapabilityGroupNonUniformBallot);
    Id peers = constant(~0U);
    for (int bit = 0; bit < 8; ++bit) {
      const Id own = compute(spv::OpBitwiseAnd, {x[0], constant(1U << bit)});
      const Id is_set = compare(spv::OpINotEqual, own, constant(0));
      const Id ballot = builder_->instruction(spv::OpGroupNonUniformBallot,
                                              builder_->type(UInt(32, 4)), {subgroup(), is_set});
      const Id vote = compute(spv::OpCompositeExtract, {ballot, 0});
      const Id agree = compute(spv::OpSelect, {is_set, vote, compute(spv::OpNot, {vote})});
      peers = compute(spv::OpBitwiseAnd, {peers, agree});
    }
    return peers;
  }

  Id load(const Words& x) { return builder_->instruction(spv::OpAtomicLoad, type_, atomic(x[0])); }

  Id store(const Words& x) {
    Words operands = atomic(x[0]);
    operands.push_back(x[1]);
    builder_->statement(spv::OpAtomicStore, operands);
    return x[1];
  }

  Id wait(const Words& x) {
    Id word = 0;
    builder_->repeat_until([&] {
      word = load(x);
      return compare(spv::OpIEqual, compute(spv::OpBitwiseAnd, {word, x[1]}), x[2]);
    });
    return word;
  }

  // SPIR-V has no increment that wraps, but the thread that gets `last` is the last to take a
  // ticket.
  Id take_ticket(const Words& x) {
    const Id ticket = builder_->instruction(spv::OpAtomicIIncrement, type_, atomic(x[0]));
    only_if(compare(spv::OpIEqual, ticket, x[1]), [&] { store({x[0], constant(0)}); });
    return ticket;
  }

  Id advance_cursor(const Words& x) {
    const Id cursor = builder_->instruction(spv::OpLoad, type_, {x[0]});
    wait_for_subgroup();
    only_if(compare(spv::OpIEqual, x[2], constant(0)), [&] {
      builder_->statement(spv::OpStore, {x[0], compute(spv::OpIAdd, {cursor, x[1]})});
    });
    wait_for_subgroup();
    return cursor;
  }

 private:
  Id constant(std::uint32_t value) { return builder_->constant(result_, value); }
  Id subgroup() { return builder_->word(spv::ScopeSubgroup); }
  Id compute(spv::Op op, const Words& operands) { return builder_->pure(op, type_, operands); }
  Id compare(spv::Op op, Id a, Id b) { return builder_->pure(op, builder_->type(Bool()), {a, b}); }

  void only_if(Id condition, const std::function<void()>& code) {
    const auto side = [&] {
      code();
      return Words{};
    };
    builder_->branch(condition, side, nullptr);
  }

  // The operands of an access that is atomic across the device, and orders no other.
  Words atomic(Id place) {
    if (result_.bits() == 64) builder_->require_capability(spv::CapabilityInt64Atomics);
    return {place, builder_->word(spv::ScopeDevice), builder_->word(spv::MemorySemanticsMaskNone)};
  }

  void wait_for_subgroup() {
    const Id orders = builder_->word(spv::MemorySemanticsAcquireReleaseMask |
                                     spv::MemorySemanticsWorkgroupMemoryMask);
    builder_->statement(spv::OpControlBarrier, {subgroup(), subgroup(), orders});
  }

  Builder* builder_;
  Halide::Type result_;
  Id type_;
};

}  // namespace

Id emit_instruction(Builder& builder, const Instruction& instruction, const Words& operands) {
  namespace table = instructions;
  static const std::map<const Instruction*, Id (Forms::*)(const Words&)> forms{
      {&table::multiply_high, &Forms::multiply_high},
      {&table::read_lane, &Forms::read_lane},
      {&table::match_byte, &Forms::match_byte},
      {&table::load_32, &Forms::load},
      {&table::store_32, &Forms::store},
      {&table::store_64, &Forms::store},
      {&table::wait_32, &Forms::wait},
      {&table::wait_64, &Forms::wait},
      {&table::take_ticket, &Forms::take_ticket},
      {&table::advance_cursor, &Forms::advance_cursor}};
  const auto form = forms.find(&instruction);
  ir::require(form != forms.end(), "the SPIR-V emitter has no form of " + instruction.name);
  return (Forms(builder, instruction.call_type()).*form->second)(operands);
}

}  // namespace sylvite::spirv
