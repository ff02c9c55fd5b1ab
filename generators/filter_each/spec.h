// What one filter_each kernel is compiled for. The driver reads it too, so no Halide include.
#pragma once

#include "generators/shared/element.h"

namespace sylvite::filter_each {

// Along each axis. With more, a tile and its halo would not fit a small device's shared memory.
inline constexpr int max_taps = 32;

// In the order of sylvite_edges.
enum class Edges { zeros, reflect, repeat };

struct Spec {
  Element type = Element::f32;

  void declare(SpecFields& field) { declare_element(field, "type", type); }
};

}  // namespace sylvite::filter_each
