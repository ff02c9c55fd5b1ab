// Calling one generated function.
#pragma once

#include "runtime/core/catalog.h"
#include "runtime/core/context.h"

namespace sylvite::detail {

struct LaunchOptions {
  int registers;
  bool compile_only;
};

void launch(sylvite_context& context, const Kernel& kernel, const ArgumentValues& arguments,
            LaunchOptions options);

}  // namespace sylvite::detail
