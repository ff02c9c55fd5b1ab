// SYLVITE_REQUIRE_BACKENDS lists, between commas, the back ends whose tests may not skip.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

namespace sylvite::test {

inline bool is_required(const std::string& backend) {
  const char* listed = std::getenv("SYLVITE_REQUIRE_BACKENDS");  // NOLINT(concurrency-mt-unsafe)
  return listed && ("," + std::string(listed) + ",").find("," + backend + ",") != std::string::npos;
}

}  // namespace sylvite::test

// Leaves a test because a back end is missing: as a skip, or as a failure if it is required.
#define SYLVITE_MISSING_BACKEND(backend, reason)                                    \
  do {                                                                              \
    if (!sylvite::test::is_required(backend)) GTEST_SKIP() << (reason);             \
    FAIL() << "SYLVITE_REQUIRE_BACKENDS has " << (backend) << ", but " << (reason); \
  } while (false)
