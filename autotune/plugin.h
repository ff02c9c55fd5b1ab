// What an operator gives the tuner. autotune/<op>/plugin.cpp defines, in sylvite::tune:
//
//   Plugin jpeg_plugin() { return make_plugin<jpeg::Spec, jpeg::Knobs, JpegProblem>(); }
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "generators/common/fields.h"
#include "schedules/common/knobs.h"
#include "sylvite/core.hpp"

namespace sylvite::tune {

using Tensors = std::vector<Tensor>;

// One public call, and how to tell that its result is right. The tuner owns the memory: it poisons
// outputs and workspace, sets guard bytes round them, and times the call on several copies.
class Problem {
 public:
  Problem() = default;
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;
  virtual ~Problem() = default;

  // Fills the inputs, in host memory, with the same values on every run; works out the reference.
  virtual void prepare(const Tensors& host_inputs) = 0;
  // The operator's C function, on tensors in device memory.
  virtual sylvite_status call(sylvite_context* context, sylvite_call* request, const Tensors& in,
                              const Tensors& out) const = 0;
  // Empty if the outputs agree with the reference; else where they do not.
  [[nodiscard]] virtual std::string mismatch(const Tensors& host_outputs) const = 0;

  // Types and shapes, with no data and no gaps: `view(nullptr, dtype, shape)`.
  Tensors inputs;
  Tensors outputs;
};

// Specs, knobs and workloads all cross this boundary as "name:value,name:value".
struct Plugin {
  std::vector<Knob> (*declared_knobs)(const std::string& spec, Backend backend);
  bool (*valid)(const std::string& spec, const std::string& knobs, const DeviceLimits& limits);
  std::unique_ptr<Problem> (*timed)(const Context& context, const std::string& workload);
  std::vector<std::unique_ptr<Problem>> (*awkward)(const Context& context,
                                                   const std::string& workload);
};

// `P` is a Problem made from `(const Context&, const P::Workload&)`. That must be cheap and launch
// nothing, as the context may only pose as the device. `P::Workload` has:
//   void declare(SpecFields&);               the fields of a workload's "call" in variants.json
//   std::vector<Workload> awkward() const;   small ones like it, at sizes that tiles do not divide
// Those that a variant does not fit are left out of its checks, but one must remain.
template <class Spec, class Knobs, class P>
Plugin make_plugin() {
  using Workload = typename P::Workload;
  Plugin plugin{};
  plugin.declared_knobs = [](const std::string& spec, Backend backend) {
    KnobList list("");
    list.resolve<Knobs>(SpecFields::parse<Spec>(spec), backend);
    return list.declared();
  };
  plugin.valid = [](const std::string& spec, const std::string& knobs, const DeviceLimits& limits) {
    const auto parsed = SpecFields::parse<Spec>(spec);
    return KnobList(knobs).resolve<Knobs>(parsed, limits.backend).valid(parsed, limits);
  };
  plugin.timed = [](const Context& context, const std::string& text) -> std::unique_ptr<Problem> {
    return std::make_unique<P>(context, SpecFields::parse<Workload>(text));
  };
  plugin.awkward = [](const Context& context, const std::string& text) {
    std::vector<std::unique_ptr<Problem>> problems;
    for (const Workload& small : SpecFields::parse<Workload>(text).awkward()) {
      problems.push_back(std::make_unique<P>(context, small));
    }
    return problems;
  };
  return plugin;
}

}  // namespace sylvite::tune
