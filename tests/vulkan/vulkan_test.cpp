// What only the Vulkan back end has: a caller's device, recorded calls, optional features and the
// limits of a launch. The operators' own tests cover the rest.
#include <algorithm>
#include <numeric>
#include <random>
#include <sylvite/sylvite.hpp>

#include "apps/examples/vulkan_renderer.h"
#include "runtime/core/context.h"
#include "tests/support/backend_test.h"
#include "tests/support/spy.h"
#include "tests/support/waiting_blocks.h"

namespace sylvite::test {
namespace {

using Words = std::vector<std::uint32_t>;
using WordBuffer = example::MappedBuffer<std::uint32_t>;
constexpr std::int64_t length = 10007;

Words random_words(unsigned seed, std::int64_t count = length) {
  Words words(count);
  std::generate(words.begin(), words.end(), std::mt19937(seed));
  return words;
}

Words sorted(Words words) {
  std::sort(words.begin(), words.end());
  return words;
}

Tensor tensor_of(const WordBuffer& buffer, std::int64_t count = length) {
  return view(buffer.buffer, SYLVITE_UINT32, {count}, SYLVITE_VULKAN);
}

Words contents(const WordBuffer& buffer) { return {buffer.data, buffer.data + length}; }

class Vulkan : public testing::Test {
 protected:
  void SetUp() override {
    try {
      const Context context("vulkan");
    } catch (const Error& error) {
      SYLVITE_MISSING_BACKEND("vulkan", error.what());
    }
  }
};

TEST_F(Vulkan, AutoTakesAGpuAfterTheOtherBackEndsAndNeverSoftware) {
  const std::vector<Device> all = devices();
  const auto place = [](const Device& device) {
    return std::pair(device.is_gpu == 0, device.backend == SYLVITE_VULKAN);
  };
  EXPECT_TRUE(std::is_sorted(all.begin(), all.end(), [&](const Device& a, const Device& b) {
    return place(a) < place(b);
  }));
  if (place(all[0]) == std::pair(true, true)) {
    EXPECT_TRUE(fails_with(SYLVITE_UNAVAILABLE, "must be named", [] { const Context context; }));
  } else {
    EXPECT_STREQ(Context().device().id, all[0].id);
  }
}

TEST_F(Vulkan, AnAdoptedQueueRunsCallsBetweenTheCallersOwnWork) {
  example::Renderer renderer;
  const auto ones = renderer.buffer<std::uint32_t>(length),
             sums = renderer.buffer<std::uint32_t>(length);
  const Context context = adopt_vulkan(renderer.queue());
  EXPECT_EQ(context.stream(), renderer.queue().queue);
  renderer.submit_and_wait(renderer.record([&](VkCommandBuffer commands) {
    vkCmdFillBuffer(commands, ones.buffer, 0, VK_WHOLE_SIZE, 1);
  }));
  context.run(Scan{tensor_of(ones), tensor_of(sums)});
  context.synchronize();
  Words expected(length);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(contents(sums), expected);
}

TEST_F(Vulkan, ARecordedCallRunsOnlyWhenSubmittedAndAsOftenAsThat) {
  example::Renderer renderer;
  const auto buffer = [&] { return renderer.buffer<std::uint32_t>(length); };
  const auto given = buffer(), keys = buffer(), in_order = buffer(), taken = buffer();
  const Context context = adopt_vulkan(renderer.queue());
  const Sort sort{tensor_of(keys), tensor_of(in_order)};
  context.warm_up(sort);
  std::fill_n(in_order.data, length, 7);

  VkCommandBuffer frame = renderer.record([&](VkCommandBuffer commands) {
    const VkBufferCopy all{0, 0, 4 * length};
    vkCmdCopyBuffer(commands, given.buffer, keys.buffer, 1, &all);
    const VulkanRecording recording(context, commands);
    EXPECT_TRUE(context.is_capturing());
    context.run(sort);
    vkCmdCopyBuffer(commands, in_order.buffer, taken.buffer, 1, &all);
  });
  context.synchronize();
  EXPECT_EQ(contents(in_order), Words(length, 7));

  // The workspace grows here, and the recorded commands must keep the old one.
  const Array more = context.allocate(SYLVITE_UINT32, {20 * length});
  context.warm_up(Sort{more, more});
  for (const unsigned seed : {1, 2}) {
    const Words words = random_words(seed);
    std::copy(words.begin(), words.end(), given.data);
    renderer.submit_and_wait(frame);
    EXPECT_EQ(contents(taken), sorted(words));
  }
}

// Each submission has new data, so a status word left from the one before would show.
TEST_F(Vulkan, RecordedBlocksThatWaitStartAfreshAtEachSubmission) {
  VkPhysicalDeviceVulkan12Features atomics{};
  atomics.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
  atomics.shaderBufferInt64Atomics = VK_TRUE;
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &atomics, {}};
  features.features.shaderInt64 = VK_TRUE;
  const bool has_warps = detail::has_forward_progress(Context("vulkan").device());
  if (!let_blocks_wait(Context("vulkan"))) GTEST_SKIP() << "blocks may not wait on this device";
  example::Renderer renderer(&features);
  const Context context = adopt_vulkan(renderer.queue());
  let_blocks_wait(context);

  constexpr std::int64_t count = 200003;
  const auto buffer = [&] { return renderer.buffer<std::uint32_t>(count); };
  const auto given = buffer(), sums = buffer(), in_order = buffer();
  const Scan scan{tensor_of(given, count), tensor_of(sums, count)};
  const Sort sort{tensor_of(given, count), tensor_of(in_order, count)};
  const CallOptions sorting{nullptr, 0, has_warps ? "onesweep_clear" : "sort_count_atomic"};
  EXPECT_NE(context.explain(scan).find("using scan_look_back"), std::string::npos);
  context.warm_up(scan);
  context.warm_up(sort, sorting);
  VkCommandBuffer frame = renderer.record([&](VkCommandBuffer commands) {
    const VulkanRecording recording(context, commands);
    context.run(scan);
    context.run(sort, sorting);
  });
  for (const unsigned seed : {1, 2, 3}) {
    Words words = random_words(seed, count);
    std::copy(words.begin(), words.end(), given.data);
    renderer.submit_and_wait(frame);
    EXPECT_TRUE(Words(in_order.data, in_order.data + count) == sorted(words)) << seed;
    std::exclusive_scan(words.begin(), words.end(), words.begin(), 0U);
    EXPECT_TRUE(Words(sums.data, sums.data + count) == words) << seed;
  }
}

TEST_F(Vulkan, WithoutTheFeaturesForWaitingACallTakesTheOtherKernels) {
  example::Renderer plain;
  const Context context = adopt_vulkan(plain.queue());
  context.get()->device.architecture = "nvidia_0";
  const Tensor x = view(nullptr, SYLVITE_UINT32, {1 << 20}, SYLVITE_VULKAN);
  EXPECT_NE(context.explain(Scan{x, x}).find("using scan_tiles"), std::string::npos);
  EXPECT_NE(context.explain(Sort{x, x, x, x}).find("using sort_scatter_2"), std::string::npos);
}

TEST_F(Vulkan, RecordingAWarmCallAllocatesCopiesAndWaitsForNothing) {
  example::Renderer renderer;
  const auto keys = renderer.buffer<std::uint32_t>(length);
  const Context context = adopt_vulkan(renderer.queue());
  const Sort sort{tensor_of(keys), tensor_of(keys)};
  context.warm_up(sort);
  const std::size_t workspace = context.get()->workspace.capacity();
  renderer.record([&](VkCommandBuffer commands) {
    check(sylvite_context_record_vulkan(context.get(), commands));
    const Spy& spy = Spy::on(context);
    context.run(sort);
    EXPECT_EQ(spy.allocations_copies_and_waits, 0);
  });
  EXPECT_EQ(context.get()->workspace.capacity(), workspace);
}

TEST_F(Vulkan, WhatCannotBeRecordedIsRefused) {
  example::Renderer renderer;
  const auto keys = renderer.buffer<std::uint32_t>(length);
  const Context context = adopt_vulkan(renderer.queue());
  Words words = random_words(1);
  const Tensor on_host = view(words.data(), {length});
  renderer.record([&](VkCommandBuffer commands) {
    const VulkanRecording recording(context, commands);
    const auto is_refused = [](const std::function<void()>& body) {
      return fails_with(SYLVITE_UNAVAILABLE, "a Vulkan command buffer", body);
    };
    EXPECT_TRUE(is_refused([&] { context.run(Sort{on_host, on_host}); }));
    EXPECT_TRUE(is_refused([&] { context.run(Sort{tensor_of(keys), tensor_of(keys)}); }));
    EXPECT_TRUE(is_refused([&] { context.copy(on_host, tensor_of(keys)); }));
    EXPECT_TRUE(is_refused([&] { context.synchronize(); }));
    EXPECT_TRUE(fails_with(SYLVITE_INVALID_ARGUMENT, "adopted",
                           [&] { const VulkanRecording other(Context("vulkan"), commands); }));
  });
  context.run(Sort{on_host, on_host});
  EXPECT_EQ(words, sorted(random_words(1)));
}

TEST_F(Vulkan, ABadAdoptionNamesTheMember) {
  const example::Renderer renderer;
  const auto is_refused = [&](const std::string& words, const auto& spoil) {
    VulkanQueue queue = renderer.queue();
    spoil(queue);
    return fails_with(SYLVITE_INVALID_ARGUMENT, words, [&] { adopt_vulkan(queue); });
  };
  EXPECT_TRUE(is_refused("queue.instance", [](auto& queue) { queue.instance = nullptr; }));
  EXPECT_TRUE(is_refused("queue.device ", [](auto& queue) { queue.device = nullptr; }));
  EXPECT_TRUE(is_refused("queue.queue_family", [](auto& queue) { queue.queue_family = 99; }));
  auto info = *static_cast<const VkDeviceCreateInfo*>(renderer.queue().device_create_info);
  info.enabledExtensionCount = 0;
  EXPECT_TRUE(
      is_refused("push_descriptor", [&](auto& queue) { queue.device_create_info = &info; }));
}

TEST_F(Vulkan, ATensorMustLieInABufferOfTheDevice) {
  example::Renderer renderer;
  const Tensor too_long = tensor_of(renderer.buffer<std::uint32_t>(100));
  const Scan scan{too_long, too_long};
  EXPECT_TRUE(fails_with(SYLVITE_INVALID_ARGUMENT, "covers bytes",
                         [&] { adopt_vulkan(renderer.queue()).run(scan); }));
  EXPECT_TRUE(fails_with(SYLVITE_INVALID_ARGUMENT, "not a buffer of this Vulkan device",
                         [&] { Context("vulkan").run(scan); }));
}

TEST_F(Vulkan, AKernelRunsOnlyWithTheFeaturesThatTheCallerEnabled) {
  const std::vector<std::uint8_t> a{1, 2, 3}, b{4, 5};
  std::vector<std::uint8_t> joined(5);
  const Concat concat{{view(a.data(), {3}), view(b.data(), {2})}, view(joined.data(), {5})};
  {
    const example::Renderer plain;
    EXPECT_TRUE(fails_with(SYLVITE_UNAVAILABLE, "needs shaderInt8 and storageBuffer8BitAccess",
                           [&] { adopt_vulkan(plain.queue()).run(concat); }));
  }
  VkPhysicalDeviceVulkan12Features features{};
  features.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
  features.shaderInt8 = features.storageBuffer8BitAccess = VK_TRUE;
  const example::Renderer with_bytes(&features);
  adopt_vulkan(with_bytes.queue()).run(concat);
  EXPECT_EQ(joined, (std::vector<std::uint8_t>{1, 2, 3, 4, 5}));
}

// This also takes several pieces of the staging buffer in each direction.
TEST_F(Vulkan, AGridMayHaveOver65535Blocks) {
  constexpr std::int64_t rows = 24 << 20;
  std::vector<std::uint8_t> every_other(2 * rows), copied(rows), expected(rows);
  for (std::int64_t i = 0; i < rows; ++i) expected[i] = every_other[2 * i] = i % 251;
  const Context context("vulkan");
  const Array memory = context.upload(view(every_other.data(), {2 * rows}));
  Tensor strided = view(memory.tensor().data, SYLVITE_UINT8, {rows}, SYLVITE_VULKAN);
  strided.strides[0] = 2;
  context.run(Concat{{strided}, view(copied.data(), {rows})}, {nullptr, 0, "concat_strided_unit1"});
  EXPECT_TRUE(copied == expected);
}

TEST_F(Vulkan, DISABLED_ARaceOnPurpose) {
  example::Renderer renderer;
  const auto words = renderer.buffer<std::uint32_t>(1);
  renderer.record([&](VkCommandBuffer commands) {
    for (const std::uint32_t value : {1, 2}) vkCmdFillBuffer(commands, words.buffer, 0, 4, value);
  });
}

}  // namespace
}  // namespace sylvite::test
