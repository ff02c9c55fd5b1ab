// Exchanging uint32 values between the 32 lanes of a warp.
//
// A value is given as a function of the lane. For example, with `own` giving 1, 2, 3, 4, … in lanes
// 0, 1, 2, 3, …:
//
//   read_partner(own, 1, lane)                   is 2, 1, 4, 3, …
//   combine_across(own, 4, std::plus<>())(lane)  is 10, 10, 10, 10, 26, …
//
// On a GPU `lane` must be the thread's own, and all 32 lanes must reach the exchange together.
#pragma once

#include <Halide.h>

#include <functional>

#include "generators/compiler/instruction_table.h"
#include "generators/compiler/machine.h"

namespace sylvite {

inline constexpr int warp_size = 32;

// The value of the lane that `source` names.
inline Halide::Expr read_lane(const LaneValue& value, const LaneValue& source,
                              const Halide::Expr& lane, const Machine& machine) {
  return machine.run_in_warp(instructions::read_lane, {value, source}, lane)[0];
}

// The same value in a register, where no compiler knows it or can work it out again.
inline Halide::Expr pinned(const Halide::Expr& value, const Halide::Expr& lane,
                           const Machine& machine) {
  return read_lane([&](const Halide::Expr&) { return Halide::reinterpret<uint32_t>(value); },
                   [](const Halide::Expr& at) { return at; }, lane, machine);
}

// The value of the lane `lane ^ distance`, for a power of two.
inline Halide::Expr read_partner(const LaneValue& value, int distance, const Halide::Expr& lane,
                                 const Machine& machine) {
  // Halide can infer the bounds of this form, and not those of an exclusive or.
  const LaneValue partner = [distance](const Halide::Expr& at) {
    return at / (2 * distance) * (2 * distance) + (at + distance) % (2 * distance);
  };
  return read_lane(value, partner, lane, machine);
}

// Gives each of `lanes` neighbouring lanes the combination of all their values, by a butterfly.
inline LaneValue combine_across(
    LaneValue value, int lanes,
    const std::function<Halide::Expr(const Halide::Expr&, const Halide::Expr&)>& combine,
    const Machine& machine) {
  for (int distance = 1; distance < lanes; distance *= 2) {
    value = [=](const Halide::Expr& lane) {
      return combine(value(lane), read_partner(value, distance, lane, machine));
    };
  }
  return value;
}

}  // namespace sylvite
