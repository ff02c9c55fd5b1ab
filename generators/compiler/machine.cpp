#include "generators/compiler/machine.h"

#include <utility>

#include "generators/compiler/halide_ir.h"

namespace sylvite {

using namespace ir;

namespace {

bool converts_halves(const Target& target) {
  switch (backend_of(target).id) {
    case SYLVITE_CPU: return target.features_any_of({Target::ARMFp16, Target::F16C});
    case SYLVITE_OPENCL: return target.has_feature(Target::CLHalf);
    case SYLVITE_VULKAN: return target.has_feature(Target::VulkanFloat16);
    default: return true;
  }
}

}  // namespace

const BackendTraits& backend_of(const Target& target) {
  for (const Target::Feature other : {Target::WebGPU, Target::D3D12Compute, Target::HVX}) {
    require(!target.has_feature(other),
            "sylvite has no back end for " + Target::feature_to_name(other));
  }
  sylvite_backend backend = SYLVITE_CPU;
  for (const auto& [feature, id] : {std::pair{Target::CUDA, SYLVITE_CUDA},
                                    {Target::OpenCL, SYLVITE_OPENCL},
                                    {Target::Metal, SYLVITE_METAL},
                                    {Target::Vulkan, SYLVITE_VULKAN}}) {
    if (!target.has_feature(feature)) continue;
    require(backend == SYLVITE_CPU, "the target " + target.to_string() + " has two GPU APIs");
    backend = id;
  }
  require(backend != SYLVITE_CPU || !target.has_gpu_feature(),
          "sylvite has no back end for the GPU API of " + target.to_string());
  return traits_of(backend);
}

int cuda_capability_of(const Target& target) {
  if (target.has_feature(Target::CUDACapability86)) return 86;
  return target.has_feature(Target::CUDACapability80) ? 80 : 75;
}

Machine::Machine(const Target& target)
    : backend_(&backend_of(target)),
      capability_(cuda_capability_of(target)),
      converts_halves_(converts_halves(target)) {}

bool Machine::has(const Instruction& instruction) const {
  return backend_->id == SYLVITE_CUDA && capability_ >= instruction.least_capability &&
         !(instruction.ptx.empty() && instruction.llvm.name.empty());
}

bool Machine::may_have(const Instruction& instruction) const {
  if (backend_->id == SYLVITE_VULKAN) return instruction.in_spirv;
  return has(instruction) || (backend_->id == SYLVITE_OPENCL && !instruction.ptx.empty() &&
                              capability_ >= instruction.least_capability);
}

Instruction::Values Machine::run_all(const Instruction& instruction,
                                     const Instruction::Values& operands) const {
  require(operands.size() == instruction.operands.size(),
          instruction.name + " takes " + std::to_string(instruction.operands.size()) + " operands");
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (operands[i].type() == instruction.operands[i]) continue;
    require(false, "operand " + std::to_string(i) + " of " + instruction.name + " is " +
                       type_to_c_type(operands[i].type(), false) + ", not " +
                       type_to_c_type(instruction.operands[i], false));
  }
  const auto call = [&](const std::string& function, const Instruction::Values& arguments) {
    return Call::make(instruction.call_type(), function, arguments, Call::PureExtern);
  };

  if (instruction.takes_place()) {
    require(!backend_->runs_in_blocks || may_have(instruction),
            std::string(backend_->name) + " has no " + instruction.name);
    if (!backend_->runs_in_blocks && !instruction.access.written) {
      return instruction.portable(operands);
    }
    instruction.enrol();
    return {Call::make(instruction.call_type(), instruction.call_name(), operands, Call::Extern)};
  }
  if (backend_->id == SYLVITE_OPENCL && !instruction.opencl.empty()) {
    return {call(instruction.opencl, operands)};
  }
  if (backend_->id == SYLVITE_METAL && !instruction.metal.empty()) {
    return {call(instruction.metal, operands)};
  }
  if (!may_have(instruction)) {
    require(instruction.portable != nullptr,
            std::string(backend_->name) + " has no " + instruction.name +
                " for this target, and a thread cannot run its portable form");
    return instruction.portable(operands);
  }

  instruction.enrol();
  if (const Instruction::Intrinsic& llvm = instruction.llvm;
      has(instruction) && !llvm.name.empty()) {
    return {call(llvm.name, llvm.operands ? llvm.operands(operands) : operands)};
  }
  if (instruction.results.size() == 1) return {call(instruction.call_name(), operands)};
  Instruction::Values results;
  for (std::size_t i = 0; i < instruction.results.size(); ++i) {
    const Expr pair = call(instruction.call_name(static_cast<int>(i / 2)), operands);
    results.push_back(
        reinterpret(instruction.results[i], cast<uint32_t>(i % 2 == 0 ? pair : pair >> 32)));
  }
  return results;
}

Instruction::Values Machine::run_in_warp(const Instruction& instruction,
                                         const std::vector<LaneValue>& operands,
                                         const Expr& lane) const {
  require(instruction.across_lanes != nullptr, instruction.name + " does not span a warp");
  if (!has_warps()) return instruction.across_lanes(operands, lane);
  Instruction::Values own;
  for (const LaneValue& operand : operands) own.push_back(operand(lane));
  return run_all(instruction, own);
}

Expr Machine::run(const Instruction& instruction, const Instruction::Values& operands) const {
  require(instruction.results.size() == 1, instruction.name + " has several results");
  return run_all(instruction, operands)[0];
}

}  // namespace sylvite
