#include "runtime/check/kernel_check.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "runtime/check/device_info.h"
#include "tests/support/required_backends.h"

namespace sylvite::checker {
namespace {

// The sort and LATCH take addresses from what their first kernel wrote, and would crash without it.
// A build with either has the scan too.
const BuiltOperator& operator_safe_to_break() {
  const auto& all = operators();
  const auto scan =
      std::find_if(all.begin(), all.end(), [](const auto& op) { return op.name == "scan"; });
  return scan == all.end() ? all.at(0) : *scan;
}

TEST(KernelCheck, AKernelThatWritesNothingFails) {
  if (!detail::is_built(SYLVITE_CPU)) SYLVITE_MISSING_BACKEND("cpu", "this build lacks it");
  const Context context("cpu");
  const BuiltOperator& op = operator_safe_to_break();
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
