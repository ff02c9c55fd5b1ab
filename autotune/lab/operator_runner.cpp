// Runs candidates through an operator's public call, standing in for its built kernels.
#include <algorithm>
#include <list>

#include "autotune/dispatch.h"
#include "autotune/lab/candidate_library.h"
#include "autotune/lab/facts.h"
#include "runtime/check/staged_problem.h"
#include "runtime/core/context.h"
#include "runtime/core/cpu_features.h"
#include "runtime/core/device_fit.h"
#include "runtime/packs/native_code.h"

namespace sylvite::tune {
namespace {

const detail::NativeCode& loaded_candidate(const std::string& file) try {
  static std::map<std::string, detail::NativeCode> known;
  const auto found = known.find(file);
  if (found != known.end()) return found->second;
  return known.try_emplace(file, unpacked_library(file), file).first->second;
} catch (const Error& error) {
  throw Failure(Status::compile, error.what());
}

class OperatorRunner : public Runner {
 public:
  explicit OperatorRunner(const RunnerSetup& setup)
      : context_(setup.device), op_(add_operator(setup.op)) {
    const ProblemFactory factory = operator_named(op_).problems;
    for (const Choice& choice : dispatch(context_, op_, setup.call)) {
      defaults_.push_back(untuned_kernel(op_, choice.variant, context_.device()));
    }
    if (setup.timed) {
      // These stay open from one workload to the next.
      static const std::vector<Context> clock_holders = hold_clock_of(context_.device());
      problems_.emplace_back(context_, factory.timed(context_, setup.call), true);
    }
    if (!setup.awkward) return;
    for (auto& problem : factory.awkward(context_, setup.call)) {
      problems_.emplace_back(context_, std::move(problem), false);
    }
  }

  void use(const std::vector<Candidate>& lineup) override {
    lineup_ = lineup;
    forced_.clear();
    std::vector<detail::Kernel>& overrides = context_.get()->overrides;
    overrides.clear();
    for (const Candidate& candidate : lineup_) {
      forced_ += (forced_.empty() ? "" : ",") + candidate.variant;
      if (candidate.needs_avx512 && !detail::cpu_has_avx512()) {
        throw Failure(Status::limits, "it needs AVX-512, which this CPU lacks");
      }
      const detail::Kernel kernel = kernel_of(candidate);
      const std::string shortfall = detail::shortfall(kernel, *context_.get());
      if (!shortfall.empty()) throw Failure(Status::limits, "it " + shortfall);
      overrides.push_back(kernel);
    }
    // Dispatch takes the first override of a variant.
    overrides.insert(overrides.end(), defaults_.begin(), defaults_.end());
  }

  void check() override {
    bool checked = false;
    for (StagedProblem& problem : problems_) {
      if (!problem.fits(forced_)) continue;
      problem.check(forced_);
      checked = true;
    }
    if (!checked) throw Failure(Status::error, "no size to check fits " + forced_);
  }

  void launch() override { problems_.front().launch(forced_); }
  void wait() override { context_.synchronize(); }

 private:
  [[nodiscard]] detail::Kernel kernel_of(const Candidate& candidate) const {
    detail::Kernel kernel = default_kernel(op_, candidate.variant, context_.device());
    if (candidate.library.empty()) {
      for (const detail::Kernel& built : built_kernels(op_, candidate.variant, context_.device())) {
        if (!built.entry || candidate.built_knobs != built.knobs) continue;
        kernel = built;
        break;
      }
    } else {
      const detail::NativeCode& library = loaded_candidate(candidate.library);
      kernel.entry = library.function<int(void**)>("candidate_argv");
      kernel.metadata = library.function<const halide_filter_metadata_t*()>("candidate_metadata");
      kernel.needs = read_facts(facts_file(candidate.library)).needs;
    }
    kernel.knobs = candidate.knobs.c_str();
    return kernel;
  }

  Context context_;
  std::string op_;
  std::vector<detail::Kernel> defaults_;
  std::list<StagedProblem> problems_;  // The timed one comes first.
  std::vector<Candidate> lineup_;      // The overrides point into it.
  std::string forced_;
};

}  // namespace

std::unique_ptr<Runner> make_operator_runner(const RunnerSetup& setup) {
  return std::make_unique<OperatorRunner>(setup);
}

}  // namespace sylvite::tune
