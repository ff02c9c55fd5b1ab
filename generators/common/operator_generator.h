// The base of every sylvite generator: it reads the spec and the knobs from the command line.
#pragma once

#include <Halide.h>

#include <string>

#include "generators/common/fields.h"
#include "generators/common/kernel_source.h"
#include "generators/common/lowering.h"
#include "schedules/common/knobs.h"

namespace sylvite {

inline sylvite_backend backend_of(const Halide::Target& target) {
  if (target.has_feature(Halide::Target::CUDA)) return SYLVITE_CUDA;
  if (target.has_feature(Halide::Target::OpenCL)) return SYLVITE_OPENCL;
  if (target.has_feature(Halide::Target::Metal)) return SYLVITE_METAL;
  return SYLVITE_CPU;
}

// `Derived` declares its inputs and outputs, and has `void define_and_schedule()`.
template <class Derived, class Spec, class Knobs>
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): Halide constructs the derived class.
class OperatorGenerator : public Halide::Generator<Derived> {
 public:
  Halide::GeneratorParam<std::string> spec_text{"spec", ""};
  Halide::GeneratorParam<std::string> knob_text{"knobs", ""};
  // For libsylvite alone, whose launcher knows where in an OpenCL buffer a tensor starts.
  Halide::GeneratorParam<bool> buffer_origins{"buffer_origins", false};

  void generate() {
    static_cast<Derived*>(this)->define_and_schedule();
    if (backend() == SYLVITE_CPU) return;
    check_gpu_limits(this->get_pipeline(), this->get_target());
    drop_kernel_assertions(this->get_pipeline());
    if (backend() == SYLVITE_CUDA)
      inline_ptx_instructions(this->get_pipeline(), this->get_target());
    if (buffer_origins) add_buffer_origins(this->get_pipeline());
    if (backend() == SYLVITE_OPENCL) finish_opencl_source(this->get_pipeline(), this->get_target());
  }

  [[nodiscard]] sylvite_backend backend() const { return backend_of(this->get_target()); }
  [[nodiscard]] Spec spec() const { return SpecFields::parse<Spec>(spec_text.value()); }
  [[nodiscard]] Knobs knobs() const {
    return KnobList(knob_text.value()).resolve<Knobs>(spec(), backend());
  }
};

}  // namespace sylvite
