// An operator's test problems. runtime/check/<op>/problems.cpp defines, in sylvite::checker:
//
//   ProblemFactory jpeg_problems() { return factory_of<JpegProblem>(); }
//
// All of these files are compiled as one, so no two may give a helper the same name.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "generators/shared/fields.h"
#include "sylvite/core.hpp"

namespace sylvite::checker {

using Tensors = std::vector<Tensor>;

// One public call, and how to tell that its result is right. It owns no tensor memory, so that its
// user can poison the outputs, put guard bytes round them, or time the call on several copies.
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

using Problems = std::vector<std::unique_ptr<Problem>>;

// Calls with the problem's tensors on the context's device and no data: for a plan or a warm-up.
inline sylvite_status call_without_data(const Context& context, const Problem& problem,
                                        sylvite_call& request) {
  const auto placed = [&](Tensors tensors) {
    for (Tensor& tensor : tensors) tensor.location = context.device().backend;
    return tensors;
  };
  return problem.call(context.get(), &request, placed(problem.inputs), placed(problem.outputs));
}

// Makes problems from a workload, which is written as "name:value,name:value".
struct ProblemFactory {
  // The workload itself.
  std::function<std::unique_ptr<Problem>(const Context& context, const std::string& workload)>
      timed;
  // Small problems like it, at sizes that tiles do not divide.
  std::function<Problems(const Context& context, const std::string& workload)> awkward;
};

// `P` is a Problem made from `(const Context&, const P::Workload&)`. That must be cheap and launch
// nothing, as the context may only pose as the device. `P::Workload` has:
//   void declare(SpecFields&);               the fields of a workload's "call" in variants.json
//   std::vector<Workload> awkward() const;   small ones like it, at sizes that tiles do not divide
// Those that a variant does not fit are left out of its checks, but one must remain. A quick check
// takes the first that launches the kernel. So that one should run each of the kernel's loops at
// least twice, which is when a missing barrier shows, and be small enough for a simulator.
template <class P>
ProblemFactory factory_of() {
  using Workload = typename P::Workload;
  ProblemFactory factory{};
  factory.timed = [](const Context& context, const std::string& text) -> std::unique_ptr<Problem> {
    return std::make_unique<P>(context, SpecFields::parse<Workload>(text));
  };
  factory.awkward = [](const Context& context, const std::string& text) {
    Problems problems;
    for (const Workload& small : SpecFields::parse<Workload>(text).awkward()) {
      problems.push_back(std::make_unique<P>(context, small));
    }
    return problems;
  };
  return factory;
}

}  // namespace sylvite::checker
