#include "generators/common/lowering.h"

#include <map>
#include <set>
#include <stdexcept>
#include <string>

#include "schedules/common/knobs.h"

namespace sylvite {
namespace {

using namespace Halide;
using namespace Halide::Internal;

// Metal has 31 argument slots, and the scalars take one.
constexpr std::size_t metal_buffers = 30;
constexpr int max_block_threads = 1024;

void require(bool condition, const std::string& message) {
  if (!condition) throw std::runtime_error(message);
}

// What one kernel asks of the device.
struct KernelNeeds : IRGraphVisitor {
  std::map<std::string, Expr> thread_extents;
  Expr shared_bytes = 0;
  std::set<std::string> buffers;
  bool wide_types = false;

  using IRGraphVisitor::include;
  using IRGraphVisitor::visit;

  void include(const Expr& expr) override {
    wide_types |= expr.type().bits() == 64 && !expr.type().is_handle();
    IRGraphVisitor::include(expr);
  }
  void visit(const For* loop) override {
    if (loop->for_type == ForType::GPUThread) {
      thread_extents[loop->name.substr(loop->name.rfind('.') + 1)] = loop->extent;
    }
    IRGraphVisitor::visit(loop);
  }
  void visit(const Allocate* allocation) override {
    if (allocation->memory_type == MemoryType::GPUShared) {
      shared_bytes += allocation->extents[0] * allocation->type.bytes();
    }
    IRGraphVisitor::visit(allocation);
  }
  void visit(const Load* load) override {
    if (load->param.defined()) buffers.insert(load->name);
    IRGraphVisitor::visit(load);
  }
  void visit(const Store* store) override {
    if (store->param.defined()) buffers.insert(store->name);
    IRGraphVisitor::visit(store);
  }
};

class CheckGpuLimits : public IRMutator {
 public:
  explicit CheckGpuLimits(bool metal) : metal_(metal) {}

 protected:
  using IRMutator::visit;

  Expr visit(const Call* call) override {
    for (const char* hidden :
         {"halide_device_malloc", "halide_device_and_host_malloc", "halide_copy_to_host"}) {
      require(call->name != hidden, "the schedule calls " + call->name +
                                        "; compute intermediates inside a kernel, or pass scratch");
    }
    return IRMutator::visit(call);
  }

  Stmt visit(const For* loop) override {
    if (!is_gpu(loop->for_type)) return IRMutator::visit(loop);
    KernelNeeds needs;
    loop->accept(&needs);
    Expr threads = 1;
    for (const auto& [name, extent] : needs.thread_extents) threads *= extent;

    const std::string kernel = "kernel " + loop->name;
    require(can_prove(threads <= max_block_threads), kernel + " may exceed 1024 threads a block");
    if (metal_) {
      require(can_prove(needs.shared_bytes <= metal_limits.shared_bytes),
              kernel + " may exceed Metal's 32 KB of shared memory");
      require(needs.buffers.size() <= metal_buffers, kernel + " binds too many buffers for Metal");
      require(!needs.wide_types, kernel + " uses a 64-bit type, which Metal lacks");
    }
    return loop;
  }

 private:
  bool metal_;
};

class DropKernelAssertions : public IRMutator {
 protected:
  using IRMutator::visit;

  Stmt visit(const For* loop) override {
    const ScopedValue<bool> inside(in_kernel_, in_kernel_ || is_gpu(loop->for_type));
    return IRMutator::visit(loop);
  }
  Stmt visit(const AssertStmt* assertion) override {
    return in_kernel_ ? Evaluate::make(0) : Stmt(assertion);
  }

 private:
  bool in_kernel_ = false;
};

class AddBufferOrigins : public IRMutator {
 protected:
  using IRMutator::visit;

  Stmt visit(const For* loop) override {
    if (in_kernel_ || !is_gpu(loop->for_type)) return IRMutator::visit(loop);
    const ScopedValue<bool> inside(in_kernel_, true);
    buffers_.clear();
    Stmt kernel = IRMutator::visit(loop);
    for (const std::string& name : buffers_) {
      const Expr buffer = Variable::make(type_of<halide_buffer_t*>(), name + ".buffer");
      kernel = LetStmt::make(name + ".origin",
                             Call::make(Int(32), "sylvite_buffer_origin", {buffer}, Call::Extern),
                             kernel);
    }
    return kernel;
  }

  Expr visit(const Load* load) override {
    if (!in_kernel_ || !load->param.defined()) return IRMutator::visit(load);
    return Load::make(load->type, load->name, shifted(load->name, mutate(load->index)), load->image,
                      load->param, mutate(load->predicate), load->alignment);
  }

  Stmt visit(const Store* store) override {
    if (!in_kernel_ || !store->param.defined()) return IRMutator::visit(store);
    return Store::make(store->name, mutate(store->value),
                       shifted(store->name, mutate(store->index)), store->param,
                       mutate(store->predicate), store->alignment);
  }

 private:
  Expr shifted(const std::string& buffer, const Expr& index) {
    buffers_.insert(buffer);
    const Expr origin = Variable::make(Int(32), buffer + ".origin");
    // A ramp must stay one to remain a vector access.
    if (const auto* ramp = index.as<Ramp>()) {
      return Ramp::make(ramp->base + origin, ramp->stride, ramp->lanes);
    }
    return index + origin;
  }

  bool in_kernel_ = false;
  std::set<std::string> buffers_;
};

}  // namespace

void check_gpu_limits(Pipeline pipeline, const Target& target) {
  pipeline.add_custom_lowering_pass(new CheckGpuLimits(target.has_feature(Target::Metal)));
}

void drop_kernel_assertions(Pipeline pipeline) {
  pipeline.add_custom_lowering_pass(new DropKernelAssertions);
}

void add_buffer_origins(Pipeline pipeline) {
  pipeline.add_custom_lowering_pass(new AddBufferOrigins);
}

}  // namespace sylvite
