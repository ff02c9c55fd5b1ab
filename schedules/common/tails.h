// Short names for the two ways in which schedules end a split loop.
#pragma once

#include <Halide.h>

namespace sylvite {

inline constexpr auto guard = Halide::TailStrategy::GuardWithIf;
inline constexpr auto round_up = Halide::TailStrategy::RoundUp;

}  // namespace sylvite
