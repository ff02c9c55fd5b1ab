// The calls that the tuner times, and that it, `sylvite check` and the survival tests check.
#include "runtime/check/problem.h"
#include "runtime/check/skeleton/reference.h"
#include "sylvite/skeleton.hpp"

namespace sylvite::checker {
namespace {

class SkeletonProblem : public Problem {
 public:
  struct Workload {
    int rows = 512, columns = 512, radius = 1;

    void declare(SpecFields& field) {
      field("rows", rows);
      field("columns", columns);
      field("radius", radius);
    }
    [[nodiscard]] std::vector<Workload> awkward() const {
      return {{67, 1031, radius}, {1, 1, radius}};
    }
  };

  SkeletonProblem(const Context& /*context*/, const Workload& workload) : work_(workload) {
    inputs = outputs = {view(nullptr, SYLVITE_FLOAT32, {work_.rows, work_.columns})};
  }

  void prepare(const Tensors& in) override {
    std::mt19937 random(1);
    reference::fill_randomly(in[0], random);
    expected_ = reference::skeleton(values_of(in[0]), work_.columns, work_.radius);
  }

  sylvite_status call(sylvite_context* context, sylvite_call* request, const Tensors& in,
                      const Tensors& out) const override {
    return Skeleton{in[0], out[0], work_.radius}(context, request);
  }

  [[nodiscard]] std::string mismatch(const Tensors& out) const override {
    return reference::excess_error(values_of(out[0]), expected_, SYLVITE_FLOAT32);
  }

 private:
  static reference::Values values_of(const Tensor& dense) {
    return reference::load(dense, dense.shape[0] * dense.shape[1]);
  }

  Workload work_;
  reference::Values expected_;
};

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): the build declares it.
ProblemFactory skeleton_problems() { return factory_of<SkeletonProblem>(); }

}  // namespace sylvite::checker
