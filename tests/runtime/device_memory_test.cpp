// The memory that a context keeps, under a driver that is short of it or is capturing a graph. The
// drivers here are stand-ins; tests/python/test_graphs.py has the real ones.
#include <map>

#include "runtime/core/device_tables.h"
#include "runtime/core/error.h"
#include "tests/runtime/job.h"
#include "tests/support/backend_test.h"
#include "tests/support/spy.h"

namespace sylvite::test {
namespace {

using detail::DeviceTables;

struct Capturing : Spy {
  using Spy::Spy;
  bool is_capturing() override { return capturing; }
  bool capturing = true;
};

// As NVIDIA's OpenCL does, this grants any buffer, and fails at each use of one that is too large.
struct Overcommitting : Spy {
  using Spy::Spy;
  void* allocate(std::size_t bytes) override {
    void* data = Spy::allocate(bytes);
    sizes[data] = bytes;
    return data;
  }
  void upload(const void* from, Address to, std::size_t bytes) override {
    if (sizes.at(to.data) > 100000) detail::fail(SYLVITE_OUT_OF_MEMORY, "no memory to back it");
    Spy::upload(from, to, bytes);
  }
  std::map<void*, std::size_t> sizes;
};

class KeptMemory : public BackendTest {};

TEST_P(KeptMemory, ABufferThatTheDriverCouldNotBackIsDropped) {
  if (GetParam() != "opencl") GTEST_SKIP() << "only OpenCL grants memory that it does not have";
  Spy::on<Overcommitting>(context());
  Bytes large(1 << 20);
  const JpegDistort too_large{view(large.data(), {512, 512}), view(&large[1 << 19], {512, 512}),
                              50};
  EXPECT_TRUE(fails_with(SYLVITE_OUT_OF_MEMORY, "back it", [&] { context().run(too_large); }));
  Job job;
  context().run(job.on_host());
  EXPECT_EQ(job.output, job.expected);
}

TEST_P(KeptMemory, WhatAGraphCannotReplayIsRefusedByName) {
  if (GetParam() == "cpu") GTEST_SKIP() << "the CPU copies nothing";
  const Job job;
  const Array images = context().upload(job.images());
  const Array output = context().upload(job.images());
  auto& queue = Spy::on<Capturing>(context());
  const auto refused = [](const char* words, const auto& body) {
    return fails_with(SYLVITE_UNAVAILABLE, words, body);
  };
  const JpegDistort from_host{job.images(), output, Job::quality};
  const JpegDistort to_host{images, job.on_host().output, Job::quality};
  const JpegDistort resident{images, output, Job::quality};
  EXPECT_TRUE(context().is_capturing());
  EXPECT_TRUE(refused("images is in host memory", [&] { context().run(from_host); }));
  EXPECT_TRUE(refused("output is in host memory", [&] { context().run(to_host); }));
  EXPECT_TRUE(refused("workspace cannot grow", [&] { context().run(resident); }));
  EXPECT_TRUE(refused("host memory", [&] { context().copy(job.images(), images); }));
  EXPECT_TRUE(refused("a wait", [&] { context().synchronize(); }));
  EXPECT_EQ(queue.allocations_copies_and_waits, 0);

  queue.capturing = false;
  context().warm_up(resident);
  queue.capturing = true;
  EXPECT_NO_THROW(context().run(resident));
}

TEST_P(KeptMemory, TablesAreBoundedButAGraphKeepsItsOwn) {
  auto& queue = Spy::on<Capturing>(context());
  DeviceTables tables;
  int uploads = 0;
  const auto get = [&](const std::string& text) {
    void* data = tables.get(queue, text, [&] { return ++uploads, text; });
    std::string found(text.size(), ' ');
    queue.download({data, 0}, found.data(), found.size());
    EXPECT_EQ(found, text);
    return data;
  };
  void* captured = get("captured");
  queue.capturing = false;
  for (int i = 0; i < 200; ++i) {
    get(std::to_string(i));
    get("used often");
  }
  EXPECT_EQ(get("captured"), captured);
  EXPECT_EQ(uploads, 202);
  EXPECT_EQ(tables.size(), DeviceTables::capacity + 1);
}

SYLVITE_ON_EVERY_BACKEND(KeptMemory);

}  // namespace
}  // namespace sylvite::test
