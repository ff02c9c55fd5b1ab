// An operator of two kernels, with a backward operator: each row less its mean, times a gain.
#include "generators/compiler/operator_generator.h"
#include "knobs.h"
#include "schedules/common/tails.h"

namespace sylvite::centre {
namespace {

using namespace Halide;

Func row_means(const ImageParam& values) {
  const Var row("row");
  const RDom columns(0, values.width());
  Func means("means");
  means(row) = sum(values(columns, row)) / cast<float>(values.width());
  return means;
}

Func less_means(const ImageParam& values, const Func& means, const Expr& gain) {
  const Var column("column"), row("row");
  Func centred("centred");
  centred(column, row) = gain * (values(column, row) - means(row));
  return centred;
}

// These two are the formulas. They give the public functions their signatures and references.

class Centre : public OperatorGenerator<Centre, Spec, Knobs> {
 public:
  Input<Buffer<float, 2>> x{"x"};
  Input<float> gain{"gain"};
  Output<Buffer<float, 2>> y{"y"};

  void define_algorithm() { y = less_means(x, row_means(x), gain); }
};

class Backward : public OperatorGenerator<Backward, Spec, Knobs> {
 public:
  Input<Buffer<float, 2>> d_y{"d_y"};
  Input<float> gain{"gain"};
  Output<Buffer<float, 2>> d_x{"d_x"};

  void define_algorithm() { d_x = less_means(d_y, row_means(d_y), gain); }
};

// These two are the kernels.

template <class Derived>
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): Halide constructs the derived class.
class RowKernel : public OperatorGenerator<Derived, Spec, Knobs> {
 public:
  void schedule_for_gpu() {
    Func result = static_cast<Derived*>(this)->result;
    result.gpu_tile(result.args().back(), Var("thread"), this->knobs().threads, guard);
  }
  void schedule_for_cpu() {
    Func result = static_cast<Derived*>(this)->result;
    result.parallel(result.args().back(), this->knobs().threads, guard);
  }
};

class Means : public RowKernel<Means> {
 public:
  Input<Buffer<float, 2>> values{"values"};
  Output<Buffer<float, 1>> result{"result"};

  void define_algorithm() { result = row_means(values); }
};

class Subtract : public RowKernel<Subtract> {
 public:
  Input<Buffer<float, 2>> values{"values"};
  Input<Buffer<float, 1>> means{"means"};
  Input<float> gain{"gain"};
  Output<Buffer<float, 2>> result{"result"};

  void define_algorithm() { result = less_means(values, means, gain); }
};

}  // namespace
}  // namespace sylvite::centre

HALIDE_REGISTER_GENERATOR(sylvite::centre::Centre, centre)
HALIDE_REGISTER_GENERATOR(sylvite::centre::Backward, centre_backward)
HALIDE_REGISTER_GENERATOR(sylvite::centre::Means, centre_means)
HALIDE_REGISTER_GENERATOR(sylvite::centre::Subtract, centre_subtract)
