#include "generators/compiler/spirv/kernel.h"

#include <algorithm>

#include "generators/compiler/halide_ir.h"
#include "generators/compiler/spirv/expressions.h"
#include "generators/compiler/spirv/instructions.h"
#include "generators/shared/vulkan_layout.h"

namespace sylvite::spirv {
namespace {

using namespace ir;

// Whether an access to an argument can be one instruction. The rule is the one that Halide has for
// CUDA, which the drivers of all operators meet.
template <class Access>
bool is_aligned_vector(const Access* access, const Type& type) {
  const auto* ramp = access->index.template as<Ramp>();
  const int lanes = type.lanes();
  if (!is_argument(access) || !ramp || !is_const_one(ramp->stride) || ramp->lanes != lanes ||
      !is_const_one(access->predicate) || (lanes != 2 && lanes != 4)) {
    return false;
  }
  const bool starts_aligned = (type.bits() == 32 && lanes == 4) ||
                              access->param.host_alignment() % (type.bytes() * lanes) == 0;
  return starts_aligned && access->alignment.modulus % lanes == 0 &&
         access->alignment.remainder % lanes == 0;
}

// Narrow lanes that fill a word move as one, which needs no feature of the device.
Type moved_as(const Type& vector) {
  return vector.bits() * vector.lanes() == 32 ? UInt(32) : vector;
}

class KernelEmitter : public ExpressionEmitter {
 public:
  KernelEmitter(const SharedArrayLengths& shared_lengths, bool has_push_constants)
      : ExpressionEmitter(has_push_constants), shared_lengths_(&shared_lengths) {}

  EmittedKernel run(const For* grid, const std::string& entry_point) {
    block_number_ = built_in(spv::BuiltInWorkgroupId);
    thread_number_ = built_in(spv::BuiltInLocalInvocationId);
    grid->accept(this);
    declare_block_size();
    kernel_.arguments = arguments.finish();
    kernel_.module = builder.finish(entry_point);
    return kernel_;
  }

 protected:
  using ExpressionEmitter::visit;

  void visit(const LetStmt* let) override {
    const ScopedBinding<Lanes> binding(variables, let->name, emit(let->value));
    let->body.accept(this);
  }

  void visit(const IfThenElse* branch) override {
    const Id condition = emit(branch->condition)[0];
    builder.branch(condition, side(branch->then_case),
                   branch->else_case.defined() ? side(branch->else_case) : nullptr);
  }

  void visit(const For* loop) override {
    const auto body = [&](Id counter) {
      const ScopedBinding<Lanes> binding(variables, loop->name, {counter});
      loop->body.accept(this);
    };
    if (loop->for_type == ForType::GPUThread) {
      kernel_.threads.at(thread_axis_of(loop)) = extent_of(loop);
      return body(thread_number_.at(thread_axis_of(loop)));
    }
    if (loop->for_type == ForType::GPUBlock) {
      const int axis = block_axis_of(loop);
      kernel_.blocks.at(axis) = extent_of(loop);
      if (axis > 0) return body(block_number_.at(axis));
      return body(builder.pure(spv::OpIAdd, builder.type(Int(32)),
                               {block_number_[0], arguments.first_block()}));
    }
    require(loop->for_type == ForType::Serial, "a Vulkan kernel cannot run the loop " + loop->name);
    const Id first = emit(loop->min)[0];
    builder.loop(first, emit(loop->min + extent_of(loop))[0], body);
  }

  void visit(const Allocate* allocation) override {
    const bool is_shared = allocation->memory_type == MemoryType::GPUShared;
    const int64_t length =
        is_shared ? shared_lengths_->at(allocation) : allocation->constant_allocation_size();
    require(is_shared || length > 0, allocation->name + " has no constant size");
    const Array array{builder.new_id(), allocation->type.element_of(),
                      is_shared ? spv::StorageClassWorkgroup : spv::StorageClassFunction};
    const Id count = builder.word(std::max<int64_t>(length * allocation->type.lanes(), 1));
    builder.variable(array.variable, array.storage,
                     builder.type(spv::OpTypeArray, {builder.type(array.element), count}));
    const ScopedBinding<Array> binding(arrays_, allocation->name, array);
    allocation->body.accept(this);
  }

  void visit(const Load* load) override {
    if (is_aligned_vector(load, load->type)) {
      const Type whole = moved_as(load->type);
      const Id value =
          builder.instruction(spv::OpLoad, builder.type(whole), {vector_at(load, whole, false)});
      result = bit_cast(split(value, whole), whole, load->type);
      return;
    }
    const Type wanted = load->type.element_of(), stored = stored_type(load->name, wanted);
    const Id type = builder.type(stored);
    const Lanes indices = emit(load->index), guards = emit_guards(load->predicate);
    Lanes lanes;
    for (std::size_t i = 0; i < indices.size(); ++i) {
      const auto read = [&] {
        const Id pointer = element_at(load->name, stored, indices[i], false);
        return Lanes{builder.instruction(spv::OpLoad, type, {pointer})};
      };
      const auto zero = [&] { return Lanes{builder.constant(stored, 0)}; };
      lanes.push_back((guards.empty() ? read() : builder.branch(guards[i], read, zero, type))[0]);
    }
    result = bit_cast(lanes, stored.with_lanes(load->type.lanes()), load->type);
  }

  void visit(const Store* store) override {
    if (is_atomic_) return emit_atomic_add(store);
    const Type type = store->value.type();
    if (is_aligned_vector(store, type)) {
      const Type whole = moved_as(type);
      const auto* cast = store->value.as<Reinterpret>();
      const Expr value = cast ? cast->value : store->value;
      const Id all = joined(bit_cast(emit(value), value.type(), whole), whole);
      return builder.statement(spv::OpStore, {vector_at(store, whole, true), all});
    }
    const Type stored = stored_type(store->name, type.element_of());
    const Lanes values = bit_cast(emit(store->value), type, stored.with_lanes(type.lanes()));
    const Lanes indices = emit(store->index), guards = emit_guards(store->predicate);
    for (std::size_t i = 0; i < indices.size(); ++i) {
      const auto write = [&] {
        builder.statement(spv::OpStore,
                          {element_at(store->name, stored, indices[i], true), values[i]});
        return Lanes{};
      };
      guards.empty() ? write() : builder.branch(guards[i], write, nullptr);
    }
  }

  void visit(const Atomic* atomic) override {
    const ScopedValue<bool> inside(is_atomic_, true);
    atomic->body.accept(this);
  }

  void visit(const Call* call) override {
    const Instruction* instruction = Instruction::called_as(call->name);
    if (instruction && instruction->takes_place()) return emit_on_place(*instruction, call->args);
    if (!is_barrier(call)) return ExpressionEmitter::visit(call);
    std::uint32_t orders =
        spv::MemorySemanticsAcquireReleaseMask | spv::MemorySemanticsWorkgroupMemoryMask;
    if (has_device_fence(call)) {
      orders |= spv::MemorySemanticsUniformMemoryMask;
      arguments.make_buffers_coherent();
    }
    const Id block = builder.word(spv::ScopeWorkgroup);
    builder.statement(spv::OpControlBarrier, {block, block, builder.word(orders)});
    result = {builder.word(0)};
  }

  void visit(const Evaluate* evaluate) override { emit(evaluate->value); }
  // A GPU cannot act on a failed check.
  void visit(const AssertStmt* /*check*/) override {}
  // Left to the base class, this would pass for its operand.
  void visit(const VectorReduce* /*reduction*/) override { result.clear(); }

 private:
  // In registers or in shared memory.
  struct Array {
    Id variable;
    Type element;
    spv::StorageClass storage;
  };

  Lanes built_in(spv::BuiltIn which) {
    const Id type = builder.type(UInt(32, 3));
    const Id input = builder.variable(builder.new_id(), spv::StorageClassInput, type);
    builder.decorate(input, spv::DecorationBuiltIn, {which});
    return split(builder.instruction(spv::OpLoad, type, {input}), UInt(32, 3));
  }

  void declare_block_size() {
    Words sizes;
    for (const Expr& extent : kernel_.threads) {
      kernel_.has_constant_threads &= is_const(extent);
      sizes.push_back(as_const_int(extent).value_or(1));
    }
    builder.set_mode(spv::ExecutionModeLocalSize, sizes);
    if (kernel_.has_constant_threads) return;
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
      sizes[axis] = builder.new_constant(spv::OpSpecConstant, builder.type(UInt(32)), {1});
      builder.decorate(sizes[axis], spv::DecorationSpecId,
                       {vulkan_layout::first_size_constant + axis});
    }
    const Id size =
        builder.new_constant(spv::OpSpecConstantComposite, builder.type(UInt(32, 3)), sizes);
    builder.decorate(size, spv::DecorationBuiltIn, {spv::BuiltInWorkgroupSize});
  }

  Builder::Side side(const Stmt& code) {
    return [this, code] {
      code.accept(this);
      return Lanes{};
    };
  }

  // Empty if every lane is accessed.
  Lanes emit_guards(const Expr& predicate) {
    return is_const_one(predicate) ? Lanes{} : emit(predicate);
  }

  [[nodiscard]] Type stored_type(const std::string& name, const Type& accessed) const {
    const Array* array = arrays_.find(name);
    if (!array) return accessed;
    require(array->element.bits() == accessed.bits(), name + " is accessed at two widths");
    return array->element;
  }

  Id element_at(const std::string& name, const Type& stored, Id index, bool is_written) {
    const Array* array = arrays_.find(name);
    if (!array) return arguments.element(name, stored, index, is_written);
    return builder.pure(spv::OpAccessChain, builder.pointer(array->storage, builder.type(stored)),
                        {array->variable, index});
  }

  template <class Access>
  Id vector_at(const Access* access, const Type& whole, bool is_written) {
    const auto* ramp = access->index.template as<Ramp>();
    const Id index = emit(ramp->base / ramp->lanes)[0];
    return arguments.element(access->name, whole, index, is_written, ramp->lanes);
  }

  void emit_on_place(const Instruction& instruction, const std::vector<Expr>& operands) {
    const auto* place = operands[0].as<Load>();
    require(place && place->type.is_scalar(), instruction.name + " needs one element as its place");
    Words values{element_at(place->name, place->type, emit(place->index)[0], true)};
    for (std::size_t i = 1; i < operands.size(); ++i) values.push_back(emit(operands[i])[0]);
    result = {emit_instruction(builder, instruction, values)};
  }

  void emit_atomic_add(const Store* store) {
    const Type type = store->value.type();
    const Expr old = Load::make(type, store->name, store->index, Buffer<>(), store->param,
                                store->predicate, store->alignment);
    const Expr added = simplify(common_subexpression_elimination(store->value - old));
    require((type == Int(32) || type == UInt(32)) && !expr_uses_var(added, store->name),
            "a Vulkan kernel's only atomic update is the addition of a 32-bit integer");
    const Id amount = emit(added)[0];
    const Id pointer = element_at(store->name, type, emit(store->index)[0], true);
    const spv::Scope scope = arrays_.contains(store->name) ? spv::ScopeWorkgroup : spv::ScopeDevice;
    builder.instruction(
        spv::OpAtomicIAdd, builder.type(type),
        {pointer, builder.word(scope), builder.word(spv::MemorySemanticsMaskNone), amount});
  }

  const SharedArrayLengths* shared_lengths_;
  EmittedKernel kernel_;
  Lanes block_number_, thread_number_;
  Scope<Array> arrays_;
  bool is_atomic_ = false;
};

}  // namespace

EmittedKernel emit_kernel(const For* grid, const std::string& entry_point,
                          const SharedArrayLengths& shared_lengths, bool has_push_constants) {
  return KernelEmitter(shared_lengths, has_push_constants).run(grid, entry_point);
}

}  // namespace sylvite::spirv
