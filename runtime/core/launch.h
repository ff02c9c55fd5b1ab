// Calling one generated function.
#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "runtime/core/catalog.h"
#include "runtime/core/context.h"

namespace sylvite::detail {

// A tensor becomes a Halide buffer with its dimensions reversed and every min 0. Only the size
// of its elements must match the generator's, so float16 can be read as uint16.
using Argument = std::variant<Tensor, std::int32_t, std::uint32_t, float, double, bool>;
using Arguments = std::vector<Argument>;  // The generator's inputs, then its outputs.

struct LaunchOptions {
  int registers;
  bool compile_only;
};

void launch(sylvite_context& context, const Kernel& kernel, const Arguments& arguments,
            LaunchOptions options);

}  // namespace sylvite::detail
