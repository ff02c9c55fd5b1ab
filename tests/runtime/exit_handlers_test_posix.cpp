// What protects a parent's Vulkan device from a forked child's exit.
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "runtime/system/system.h"

namespace sylvite::test {
namespace {

// NOLINTBEGIN(concurrency-mt-unsafe, cert-err33-c): this process has one thread, and its output is
// compared.
[[noreturn]] void exit_in_a_child_and_then_here() {
  static std::array<char, 256> unflushed;
  std::setvbuf(stderr, unflushed.data(), _IOFBF, unflushed.size());
  std::atexit([] { std::fputs("earlier.", stderr); });
  detail::os::skip_earlier_exit_handlers_in_children();
  std::atexit([] { std::fputs("later, ", stderr); });
  if (fork() == 0) std::exit(7);
  int status = 0;
  wait(&status);
  std::fprintf(stderr, "status %d; ", WEXITSTATUS(status));
  std::exit(0);
}
// NOLINTEND(concurrency-mt-unsafe, cert-err33-c)

TEST(ExitHandlers, OnlyAChildSkipsThemAndOnlyTheEarlierOnes) {
#ifndef __GLIBC__
  GTEST_SKIP() << "only glibc tells an exit handler the status";
#endif
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(exit_in_a_child_and_then_here(), testing::ExitedWithCode(0),
              "^later, status 7; later, earlier\\.$");
}

}  // namespace
}  // namespace sylvite::test
