#include "sylvite/skeleton.hpp"

#include "generators/skeleton/spec.h"
#include "runtime/check/skeleton/reference.h"
#include "tests/support/backend_test.h"
#include "tests/support/guarded_tensor.h"

namespace sylvite::test {
namespace {

class SkeletonTest : public BackendTest {};

TEST_P(SkeletonTest, EveryVariantMatchesTheReference) {
  std::mt19937 random(1);
  const Shape shape{19, 301};
  const reference::Values values = reference::random_values(19 * 301, SYLVITE_FLOAT32, random);
  for (const Context& each : contexts()) {
    for (const BuiltVariant& variant : built_variants(each, "skeleton")) {
      const auto spec = SpecFields::parse<skeleton::Spec>(variant.spec);
      const int radius = spec.generic() ? 5 : spec.radius;
      const GuardedTensor x(each, SYLVITE_FLOAT32, shape, /*strides=*/{1, 20});
      const GuardedTensor y(each, SYLVITE_FLOAT32, shape);
      x.write(std::vector<float>(values.begin(), values.end()));
      each.run(Skeleton{x, y, radius}, {nullptr, 0, variant.name});
      const std::vector<float> result = y.read<float>();
      EXPECT_LT(reference::relative_error({result.begin(), result.end()},
                                          reference::skeleton(values, shape[1], radius)),
                1e-6)
          << variant.name;
    }
  }
}

TEST_P(SkeletonTest, ABadArgumentIsNamedAndNothingIsWritten) {
  const GuardedTensor x(context(), SYLVITE_FLOAT32, {2, 3});
  const GuardedTensor y(context(), SYLVITE_FLOAT32, {2, 3});
  EXPECT_TRUE(fails_with(SYLVITE_INVALID_ARGUMENT, "radius is -1",
                         [&] { context().run(Skeleton{x, y, -1}); }));
  EXPECT_TRUE(y.untouched());
}

SYLVITE_ON_EVERY_BACKEND(SkeletonTest);

}  // namespace
}  // namespace sylvite::test
