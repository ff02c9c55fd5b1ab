#include "generated/centre_arguments.h"

namespace sylvite::centre {

void drive(sdk::Call& call, const CentreCall& given) {
  const std::int64_t rows = given.x.shape[0];
  if (rows == 0 || given.x.shape[1] == 0) throw Error(SYLVITE_INVALID_ARGUMENT, "x is empty");
  const auto kernel = [&](bool subtracts) {
    return call.choose(centre_variants(), static_cast<double>(rows), [&](const Spec& spec) {
      return spec.subtracts == subtracts ? sdk::Fit::yes() : sdk::Fit::unrelated();
    });
  };
  const auto average = kernel(false);
  const auto subtract = kernel(true);
  const Tensor& means = call.scratch(SYLVITE_FLOAT32, {rows});
  if (!call.start()) return;
  call.launch(average, CentreMeansArguments().values(given.x).result(means));
  call.launch(
      subtract,
      CentreSubtractArguments().values(given.x).means(means).gain(given.gain).result(given.y));
}

// The operator is linear and symmetric, so it is its own derivative.
void drive(sdk::Call& call, const CentreBackwardCall& given) {
  drive(call, CentreCall{given.d_y, given.d_x, given.gain});
}

}  // namespace sylvite::centre
