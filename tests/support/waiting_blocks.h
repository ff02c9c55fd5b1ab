// Lets software devices run the scans whose blocks wait for each other.
#pragma once

#include <cstdlib>
#include <string_view>

#include "runtime/core/context.h"
#include "runtime/core/device_fit.h"
#include "sylvite/core.hpp"

namespace sylvite::test {

// Has the context pose as one of NVIDIA's if that is safe, and returns whether its blocks may wait.
inline bool let_blocks_wait(const Context& context) {
  const std::string_view name = context.device().name;
  // A thread of PoCL's runs each block to its end, and takes the instructions' portable forms.
  if (name.rfind("pthread-", 0) == 0) context.get()->device.architecture = "sm_75";
  // Lavapipe ends any loop after 65,535 turns, so its blocks must run one after another.
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no test changes the environment meanwhile.
  const char* threads = std::getenv("LP_NUM_THREADS");
  if (name.rfind("llvmpipe", 0) == 0 && threads && std::string_view(threads) == "1") {
    context.get()->device.architecture = "nvidia_0";
  }
  return detail::has_forward_progress(context.device());
}

}  // namespace sylvite::test
