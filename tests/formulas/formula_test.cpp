#include "tests/formulas/formula_test.h"

namespace sylvite::test {

Halide::ImageParam input(const Buffer<>& buffer) {
  Halide::ImageParam parameter(buffer.type(), buffer.dimensions());
  parameter.set(buffer);
  return parameter;
}

Compiled::Compiled(const Halide::Func& formula) : pipeline_(formula) {
  // Halide inlines a Func by default, which for a chain of reductions takes exponential time.
  for (const auto& [name, function] : Halide::Internal::find_transitive_calls(formula.function())) {
    Halide::Func stage(function);
    stage.compute_root().never_partition_all();
    for (int i = 0; i < stage.num_update_definitions(); ++i) stage.update(i).never_partition_all();
  }
}

Buffer<> Compiled::evaluate(const std::vector<int>& shape) const {
  using Halide::Target;
  // Compiling takes most of the time, and is quicker with no vector extensions and no assertions.
  const Target host = Halide::get_host_target();
  const Target target = Target(host.os, host.arch, host.bits,
                               {Target::StrictFloat, Target::NoBoundsQuery, Target::NoAsserts});
  return Halide::Pipeline(pipeline_).realize(shape, target)[0];
}

SYLVITE_ON_EVERY_BACKEND(Formula);
// A build may have only operators that need no decomposition.
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Formula);

}  // namespace sylvite::test
