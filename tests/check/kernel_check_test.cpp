#include "runtime/check/kernel_check.h"

#include <gtest/gtest.h>

namespace sylvite::checker {
namespace {

TEST(KernelCheck, AKernelThatWritesNothingFails) {
  if (!detail::is_built(SYLVITE_CPU)) GTEST_SKIP() << "this build has no CPU back end";
  const Context context("cpu");
  const BuiltOperator& op = build_info().operators.at(0);
  detail::Kernel kernel = kernels_for(op, context.device()).at(0);
  EXPECT_EQ(check_kernel(context, op, kernel).failure, "");
  kernel.entry = [](void**) { return 0; };
  EXPECT_NE(check_kernel(context, op, kernel).failure, "");
}

}  // namespace
}  // namespace sylvite::checker
