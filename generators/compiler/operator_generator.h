// The base of every sylvite generator. It reads the spec and the knobs from the command line, and
// compiles the pipeline with the passes that its schedule asks for.
#pragma once

#include <Halide.h>

#include <stdexcept>
#include <string>

#include "generators/compiler/compile.h"
#include "generators/compiler/extensions.h"
#include "generators/compiler/machine.h"
#include "generators/compiler/side_files.h"
#include "generators/shared/fields.h"
#include "generators/shared/knobs.h"

namespace sylvite {

// `Derived` declares its inputs and outputs, whose names and types the build turns into the class
// that a driver launches the kernel with. It has `define_algorithm()`, `schedule_for_gpu()` and
// `schedule_for_cpu()`, and the first alone then makes its reference. A generator whose algorithm
// depends on its knobs may have `define_and_schedule()` instead.
template <class Derived, class Spec, class Knobs>
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): Halide constructs the derived class.
class OperatorGenerator : public Halide::Generator<Derived> {
 public:
  Halide::GeneratorParam<std::string> spec_text{"spec", ""};
  Halide::GeneratorParam<std::string> knob_text{"knobs", ""};
  // The rest are for libsylvite's build and the tuner. See CompileOptions and write_side_files.
  Halide::GeneratorParam<bool> buffer_origins{"buffer_origins", false};
  Halide::GeneratorParam<bool> trusts_launcher{"trusts_launcher", false};
  Halide::GeneratorParam<bool> compress{"compress", false};
  Halide::GeneratorParam<std::string> side_files{"side_files", ""};
  Halide::GeneratorParam<bool> unscheduled{"unscheduled", false};

  void generate() {
    if (unscheduled) {
      static_cast<Derived*>(this)->define_algorithm();
      return compute_reductions_once(this->get_pipeline());
    }
    KnobList list(knob_text.value());
    refuse_if_invalid(list.resolve<Knobs>(spec(), backend().id), list.text());
    static_cast<Derived*>(this)->define_and_schedule();

    CompileOptions options{buffer_origins, trusts_launcher, compress};
    if (!side_files.value().empty()) {
      options.report = [prefix = side_files.value(), all = list.text()](const Compiled& compiled) {
        write_side_files(prefix, compiled, all);
      };
    }
    compile_with(this->get_pipeline(), this->get_target(), passes_, options);
  }

  void define_and_schedule() {
    auto& derived = *static_cast<Derived*>(this);
    derived.define_algorithm();
    if (backend().runs_in_blocks) return derived.schedule_for_gpu();
    derived.schedule_for_cpu();
  }
  static void define_algorithm() { lacks("define_algorithm"); }
  static void schedule_for_gpu() { lacks("schedule_for_gpu"); }
  static void schedule_for_cpu() { lacks("schedule_for_cpu"); }

  [[nodiscard]] const BackendTraits& backend() const { return backend_of(this->get_target()); }
  [[nodiscard]] Machine machine() const { return Machine(this->get_target()); }
  [[nodiscard]] Spec spec() const { return SpecFields::parse<Spec>(spec_text.value()); }
  [[nodiscard]] Knobs knobs() const {
    return KnobList(knob_text.value()).resolve<Knobs>(spec(), backend().id);
  }
  // For the schedule to ask.
  [[nodiscard]] Passes& passes() { return passes_; }

 private:
  static void lacks(const std::string& method) {
    throw std::invalid_argument("the generator has no " + method + "()");
  }

  // Some knobs are valid only on a small device, which has no room for a better choice.
  void refuse_if_invalid(const Knobs& values, const std::string& text) const {
    if (values.valid(spec(), widest_limits(backend().id))) return;
    if (backend().id == small_device.backend && values.valid(spec(), small_device)) return;
    throw std::invalid_argument("the knobs " + text + " are not valid together");
  }

  Passes passes_;
};

}  // namespace sylvite
