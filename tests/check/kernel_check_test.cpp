#include "runtime/check/kernel_check.h"

#include <gtest/gtest.h>

#include "runtime/check/device_info.h"
#include "tests/support/required_backends.h"

namespace sylvite::checker {
namespace {

TEST(KernelCheck, AKernelThatWritesNothingFails) {
  if (!detail::is_built(SYLVITE_CPU)) SYLVITE_MISSING_BACKEND("cpu", "this build lacks it");
  const Context context("cpu");
  const BuiltOperator& op = operators().at(0);
  detail::Kernel kernel = kernels_for(op, context.device()).at(0);
  const KernelCheck intact = check_kernel(context, op, kernel);
  ASSERT_GT(intact.calls, 0) << intact.skipped;
  EXPECT_EQ(intact.failure, "");
  kernel.entry = [](void**) { return 0; };
  EXPECT_NE(check_kernel(context, op, kernel).failure, "");
}

TEST(KernelCheck, AKernelThatExceedsTheDeviceIsSkippedWithTheLimit) {
  if (!detail::is_built(SYLVITE_OPENCL)) SYLVITE_MISSING_BACKEND("opencl", "this build lacks it");
  const DeviceInfo tiny{"opencl:0", "tiny", "", {SYLVITE_OPENCL, 1, 1}};
  const Context context = posing_as(tiny);
  const BuiltOperator& op = operators().at(0);
  const KernelCheck check = check_kernel(context, op, kernels_for(op, context.device()).at(0));
  EXPECT_EQ(check.calls, 0);
  EXPECT_NE(check.skipped.find("threads a block, and opencl:0 allows 1"), std::string::npos)
      << check.skipped;
}

}  // namespace
}  // namespace sylvite::checker
