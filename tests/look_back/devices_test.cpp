// Which devices get the kernels whose blocks wait for each other.
#include "runtime/check/build_info.h"
#include "runtime/check/device_info.h"
#include "runtime/core/error.h"
#include "runtime/core/kernel_source.h"
#include "sylvite/scan.hpp"
#include "sylvite/sort.hpp"
#include "tests/support/backend_test.h"

namespace sylvite::test {
namespace {

checker::DeviceInfo gpu(sylvite_backend backend, const std::string& architecture) {
  return {
      "gpu", "a GPU", architecture, {backend, 1024, (backend == SYLVITE_CUDA ? 64 : 48) * 1024}};
}

Tensor long_list(const Context& context, DType type = SYLVITE_UINT32, int64_t length = 1 << 24) {
  return view(nullptr, type, {length}, context.device().backend);
}

bool mentions(const std::string& text, const char* words) {
  return text.find(words) != std::string::npos;
}

TEST(LookBack, IsChosenOnlyWhereBlocksMayWait) {
  struct Case {
    sylvite_backend backend;
    const char* architecture;
    bool waits;
  };
  for (const auto& [backend, architecture, waits] :
       {Case{SYLVITE_CUDA, "sm_75", true},
        {SYLVITE_OPENCL, "sm_90", true},
        {SYLVITE_OPENCL, "sm_61", false},
        {SYLVITE_OPENCL, "Mali-G78", false},
        {SYLVITE_OPENCL, "gfx1100", false},
        {SYLVITE_VULKAN, "nvidia_2330", true},
        {SYLVITE_VULKAN, "NVIDIA GeForce RTX 3060 (NVK GA106)", false},
        {SYLVITE_METAL, "Apple M2", false}}) {
    if (!detail::is_built(backend)) continue;
    SCOPED_TRACE(architecture);
    const checker::DeviceInfo device = gpu(backend, architecture);
    const Context context = checker::posing_as(device);
    const Tensor x = long_list(context);
    const std::string scan = context.explain(Scan{x, x}), sort = context.explain(Sort{x, x});
    EXPECT_EQ(mentions(scan, "using scan_look_back"), waits) << scan;
    EXPECT_EQ(mentions(scan, "using scan_reduce"), !waits) << scan;
    EXPECT_EQ(mentions(sort, "using onesweep_pass"), waits) << sort;
    EXPECT_EQ(mentions(sort, "workload of onesweep: length:16777216,keys:int"), waits) << sort;
    EXPECT_EQ(mentions(sort, "using sort_scatter"), !waits) << sort;
  }
}

TEST(LookBack, CannotBeForcedWhereBlocksMayNotWait) {
  if (!detail::is_built(SYLVITE_OPENCL)) SYLVITE_MISSING_BACKEND("opencl", "this build lacks it");
  for (const sylvite_backend backend : {SYLVITE_OPENCL, SYLVITE_VULKAN}) {
    if (!detail::is_built(backend)) continue;
    const checker::DeviceInfo device = gpu(backend, "Mali-G78");
    const Context context = checker::posing_as(device);
    const Tensor x = long_list(context);
    EXPECT_TRUE(fails_with(SYLVITE_UNAVAILABLE, "needs NVIDIA's", [&] {
      (void)context.explain(Scan{x, x}, {nullptr, 0, "scan_look_back"});
    }));
    EXPECT_TRUE(fails_with(SYLVITE_UNAVAILABLE, "needs NVIDIA's", [&] {
      (void)context.explain(Sort{x, x}, {nullptr, 0, "onesweep_pass_int32_values0"});
    }));
  }
}

TEST(LookBack, GivesWayToAForcedVariantOfTheOtherKind) {
  if (!detail::is_built(SYLVITE_CUDA)) SYLVITE_MISSING_BACKEND("cuda", "this build lacks it");
  const checker::DeviceInfo device = gpu(SYLVITE_CUDA, "sm_90");
  const Context context = checker::posing_as(device);
  const Tensor x = long_list(context);
  EXPECT_FALSE(mentions(context.explain(Scan{x, x}, {nullptr, 0, "scan_tiles"}), "look_back"));
  EXPECT_FALSE(mentions(context.explain(Sort{x, x}, {nullptr, 0, "sort_scatter_1"}), "onesweep"));
}

// Halide makes such a loop of an atomic addition that it does not recognise.
TEST(LookBack, NoKernelOfTheSortHasACompareAndSwapLoop) {
  const Context context("cpu");
  int checked = 0;
  for (const detail::Catalog* catalog : detail::catalogs()) {
    if (catalog->operator_name != std::string("onesweep")) continue;
    for (const detail::Kernel& kernel : catalog->kernels) {
      if (kernel.backend == SYLVITE_CPU || !kernel.entry) continue;
      const std::string source = detail::source_of(kernel, *context.get());
      EXPECT_FALSE(mentions(source, "cmpxchg") || mentions(source, ".cas.")) << kernel.variant;
      ++checked;
    }
  }
  if (checked == 0) GTEST_SKIP() << "this build has no kernels for a GPU";
}

TEST(LookBack, TheSortsWorkspaceIsAtMostAFifthMoreThanTheData) {
  for (const sylvite_backend backend : {SYLVITE_CUDA, SYLVITE_OPENCL, SYLVITE_VULKAN}) {
    if (!detail::is_built(backend)) continue;
    const checker::DeviceInfo device =
        gpu(backend, backend == SYLVITE_VULKAN ? "nvidia_2330" : "sm_90");
    const Context context = checker::posing_as(device);
    for (const int64_t length : {1 << 20, 1 << 26}) {
      for (const DType type : {SYLVITE_UINT32, SYLVITE_FLOAT32, SYLVITE_UINT64}) {
        const Tensor x = long_list(context, type, length);
        const double limit = 1.2 * static_cast<double>(length * sylvite_dtype_size(type));
        EXPECT_LE(context.workspace_size(Sort{x, x}), limit);
        EXPECT_LE(context.workspace_size(Sort{x, x, x, x}), 2 * limit);
      }
    }
  }
}

}  // namespace
}  // namespace sylvite::test
