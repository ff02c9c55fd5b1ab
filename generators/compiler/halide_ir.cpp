#include "generators/compiler/halide_ir.h"

#include <sstream>

namespace sylvite::ir {

std::string to_text(const Expr& expr) {
  std::ostringstream text;
  text << expr;
  return text.str();
}

int thread_axis_of(const For* loop) {
  for (int axis = 0; axis < 3; ++axis) {
    if (ends_with(loop->name, gpu_thread_name(axis))) return axis;
  }
  throw std::runtime_error(loop->name + " is not a loop over threads");
}

bool is_stage_used_flag(const LetStmt* let) {
  return let->value.type().is_bool() && ends_with(let->name, ".used");
}

bool is_stage_loaded_flag(const LetStmt* let) {
  return let->value.type().is_bool() && ends_with(let->name, ".loaded");
}

Expr with_shared_fence(const Call* barrier) {
  const auto fences = static_cast<int>(*as_const_int(barrier->args[0]));
  return Call::make(barrier->type, Call::gpu_thread_barrier,
                    {fences | CodeGen_GPU_Dev::MemoryFenceType::Shared}, barrier->call_type);
}

}  // namespace sylvite::ir
