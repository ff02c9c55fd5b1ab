// The Metal back end against its stand-in. `./dev verify metal` runs the operators on it.
#include "runtime/backends/backends.h"
#include "runtime/backends/metal_driver.h"
#include "tests/support/backend_test.h"

namespace sylvite::test {
namespace {

using detail::GpuLaunch;
using detail::Queue;

// In the form that Halide writes: each block reverses its bytes, and adds to them.
constexpr const char* reverse = R"(#include <metal_stdlib>
using namespace metal;
struct _reverse_args { int _add; bool _twice; };
kernel void _reverse(uint3 block, uint3 at, const device _reverse_args* args [[ buffer(0) ]],
                     device uchar* bytes [[ buffer(1) ]], threadgroup int4* s [[ threadgroup(0) ]]) {
  ((threadgroup uchar*)s)[at.x] = bytes[block.y * 3 + at.x];
  threadgroup_barrier(mem_flags::mem_threadgroup);
  bytes[block.y * 3 + at.x] = ((threadgroup uchar*)s)[2 - at.x] + (args->_add << args->_twice);
})";

std::unique_ptr<Queue> open_queue() { return detail::metal_devices().devices.at(0)->open_queue(); }

int live_objects() {
  int (*count)() = detail::metal::driver().library["stand_in_live_objects"];
  return count();
}

// Runs the kernel on six bytes that start one byte into a buffer, which is freed before the end.
std::string reversed(Queue& queue, const char* source = reverse) {
  detail::DeviceMemory result(queue);
  {
    detail::DeviceMemory memory(queue);
    void* buffer = memory.at_least(8);
    queue.upload(std::string("<abcdef>").data(), {buffer, 0}, 8);
    const int add = 1;
    const bool twice = true;
    GpuLaunch launch{source, "_reverse", {1, 2, 1}, {3, 1, 1}, 3, 0, false, {}};
    launch.parameters = {{nullptr, 8, {buffer, 1}, 0}, {&add, 4, {}, 0}, {&twice, 1, {}, 0}};
    queue.launch(launch);
    queue.copy({buffer, 0}, {result.at_least(10), 2}, 8);
  }
  std::string bytes(8, ' ');
  queue.download({result.at_least(10), 2}, bytes.data(), 8);
  return bytes;
}

TEST(Metal, LaunchesAndCopiesInOrderAndLeaksNothing) {
  EXPECT_EQ(reversed(*open_queue()), "<edchgf>");
  const int kept = live_objects();
  for (int i = 0; i < 100; ++i) reversed(*open_queue());
  EXPECT_EQ(live_objects(), kept);
}

// Each buffer ends where the copy does, or just after, so a blit that is rounded up is refused.
TEST(Metal, CopiesAnySizeBetweenAnyOffsets) {
  const auto queue = open_queue();
  for (const std::size_t size : {1, 2, 3, 4, 5, 8, 11, 4099}) {
    std::string bytes(size, ' ');
    for (std::size_t i = 0; i < size; ++i) bytes[i] = static_cast<char>(64 + i % 61);
    for (int from = 0; from < 4; ++from) {
      for (int to = 0; to < 4; ++to) {
        detail::DeviceMemory source_memory(*queue), destination_memory(*queue);
        std::string whole(to + size + 1, '.'), part(size, ' ');
        void* source = source_memory.at_least(from + size);
        void* destination = destination_memory.at_least(whole.size());
        queue->upload(whole.data(), {destination, 0}, whole.size());
        queue->upload(bytes.data(), {source, from}, size);
        queue->copy({source, from}, {destination, to}, size);
        queue->download({destination, to}, part.data(), size);
        queue->download({destination, 0}, whole.data(), whole.size());
        ASSERT_EQ(part, bytes) << from << " to " << to;
        ASSERT_EQ(whole, std::string(to, '.') + bytes + '.') << from << " to " << to;
      }
    }
  }
}

TEST(MetalStandInDeathTest, RefusesABlitThatMacOsWould) {
  using detail::metal::send;
  const auto queue = open_queue();
  detail::DeviceMemory memory(*queue);
  void* buffer = memory.at_least(16);
  const auto blit = [&](std::size_t from, std::size_t to, std::size_t size) {
    const auto pool = detail::metal::autorelease_pool();
    send<void>(send(send(queue->native(), "commandBuffer"), "blitCommandEncoder"),
               "copyFromBuffer:sourceOffset:toBuffer:destinationOffset:size:", buffer, from, buffer,
               to, size);
  };
  blit(0, 8, 4);
  EXPECT_DEATH(blit(1, 8, 4), "multiples of 4");
  EXPECT_DEATH(blit(0, 10, 4), "multiples of 4");
  EXPECT_DEATH(blit(0, 8, 3), "multiples of 4");
  EXPECT_DEATH(blit(0, 12, 8), "size is out of range");
}

TEST(MetalStandIn, RefusesABarrierThatDoesNotFenceSharedMemory) {
  const auto with_flags = [](const std::string& flags) {
    std::string source = reverse;
    const std::string usual = "mem_threadgroup";
    return source.replace(source.find(usual), usual.size(), flags);
  };
  // The back end knows a shader by its address, so these must outlive the device.
  static const std::string none = with_flags("mem_none"), device = with_flags("mem_device");
  static const std::string both = with_flags("mem_device | mem_flags::mem_threadgroup");
  const auto queue = open_queue();
  for (const std::string* source : {&none, &device}) {
    EXPECT_TRUE(fails_with(SYLVITE_DEVICE_ERROR, "without mem_threadgroup",
                           [&] { reversed(*queue, source->c_str()); }));
  }
  EXPECT_EQ(reversed(*queue, both.c_str()), "<edchgf>");
}

TEST(Metal, AdoptsTheCallersQueueAndRetainsIt) {
  auto own = open_queue();
  const detail::OpenQueue adopted = detail::adopt_metal_queue(own->native());
  EXPECT_EQ(adopted.queue->native(), own->native());
  own.reset();
  EXPECT_EQ(reversed(*adopted.queue), "<edchgf>");
}

TEST(Metal, WorksOnAfterAFailure) {
  const auto queue = open_queue();
  EXPECT_TRUE(fails_with(SYLVITE_OUT_OF_MEMORY, "allocate", [&] { queue->allocate(1ULL << 40); }));
  EXPECT_TRUE(fails_with(SYLVITE_DEVICE_ERROR, "nonsense", [&] { reversed(*queue, "nonsense"); }));
  detail::DeviceMemory memory(*queue);
  const Tensor too_long = view(memory.at_least(8), SYLVITE_UINT8, {9}, SYLVITE_METAL);
  EXPECT_TRUE(fails_with(SYLVITE_INVALID_ARGUMENT, "x covers bytes 0 to 9",
                         [&] { queue->check_access(too_long, "x"); }));
  EXPECT_EQ(reversed(*queue), "<edchgf>");
}

}  // namespace
}  // namespace sylvite::test
