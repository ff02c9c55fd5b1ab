// A rewrite of Halide's lowered code, for what a schedule cannot say.
#pragma once

#include <Halide.h>

#include <functional>
#include <string>
#include <vector>

namespace sylvite {

// Passes run in this order, whatever order a schedule asks for them in.
enum class Phase {
  repair,     // Corrects what Halide's own lowering got wrong.
  stages,     // Decides which stages a block runs.
  registers,  // Gives each thread its own values.
  barriers,   // Needs to know what is in registers.
  guards,     // Copies code, so it follows the passes that shrink it.
  order,      // Needs straight-line code whose register indices are constants.
  carry,      // Copies parts of a loop's body, which must be in their final order.
  finish      // Adapts the result to the device's API and to the runtime.
};

struct Pass {
  struct Result {
    Halide::Internal::Stmt code;
    int matches;  // The places that it changed.
  };

  std::string name;
  Phase phase;
  // Throws if the code breaks one of the pass's preconditions.
  std::function<Result(const Halide::Internal::Stmt&)> run;
};

// Makes a Pass of an IRMutator that counts its changes in a member `matches`.
template <class Mutator, class... Arguments>
Pass pass_of(std::string name, Phase phase, const Arguments&... arguments) {
  return {std::move(name), phase, [arguments...](const Halide::Internal::Stmt& code) {
            Mutator mutator(arguments...);
            Halide::Internal::Stmt result = mutator.mutate(code);
            return Pass::Result{result, mutator.matches};
          }};
}

// The passes of one pipeline.
class Passes {
 public:
  // For a schedule. The build fails if the pass then matches nothing, because the schedule's speed
  // depends on it and would otherwise be lost in silence.
  void ask(Pass pass) { requests_.push_back({std::move(pass), true}); }
  // For a pass that only some pipelines, or only some values of the knobs, have need of.
  void offer(Pass pass) { requests_.push_back({std::move(pass), false}); }

  [[nodiscard]] Halide::Internal::Stmt run(Halide::Internal::Stmt code) const;

 private:
  struct Request {
    Pass pass;
    bool must_match;
  };
  std::vector<Request> requests_;
};

}  // namespace sylvite
