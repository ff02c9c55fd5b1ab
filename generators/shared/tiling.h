// No Halide include.
#pragma once

namespace sylvite {

// How many workers share a tile of a list, and how many items each takes at a time.
struct Tiling {
  int workers = 0;
  int items = 0;

  [[nodiscard]] int size() const { return workers * items; }
};

}  // namespace sylvite
