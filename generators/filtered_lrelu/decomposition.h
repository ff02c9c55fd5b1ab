// filtered_lrelu as one fused pipeline. The formula in algorithm.h is
//
//   upsampled = upfirdn2d(x + b, fu, up, padding, gain × up²)
//   activated = clamp(leaky_relu(upsampled, slope), ±clamp)
//   y         = upfirdn2d(activated, fd, down)
//
// The fast form differs in four ways:
//
// - Upsampling is polyphase, so the inserted zeros are never multiplied. The padding becomes a
//   margin and a lag, as generators/upfirdn2d/decomposition.h derives.
// - A filter that is a sum of a few terms, each a column times a row, is applied one axis at a
//   time. Going up, y comes first, and going down, x does. So the steps at the full resolution
//   (upsample along x, activate, downsample along x) all stay within one row. Any other filter is
//   `dense`, and is applied tap by tap.
// - For 16-bit types, leaky_relu(v) is (1 + slope) / 2 × (v + bend × |v|), and the driver folds the
//   first factor into the gain.
// - The forward pass can record two sign bits for each upsampled sample. A derivative is then the
//   same pipeline, with those bits in place of the activation.
#pragma once

#include <Halide.h>

#include <vector>

#include "generators/compiler/machine.h"
#include "generators/filtered_lrelu/spec.h"
#include "generators/primitives/polyphase.h"

namespace sylvite::filtered_lrelu {

// Taps are in correlation order. A filter has either terms or dense taps.
struct Filter {
  struct Term {
    Taps column;
    Taps row;
  };
  std::vector<Term> terms;
  Halide::ImageParam dense_taps;
};

struct Inputs {
  Halide::ImageParam input;  // x, y, plane
  // The leading padding is `up * (margin + 1) - 1 - lag`, with the lag in [0, up). The rows of
  // the upsampling terms come already delayed by `lag_x`.
  Halide::Expr margin_x, margin_y, lag_x, lag_y;
  Filter up_filter, down_filter;
  Halide::Expr dense_gain;  // For a dense filter. Separable terms have the gain in their taps.
  Halide::Expr slope;

  // Unless signs are read.
  Halide::ImageParam bias;
  Halide::Expr has_bias, clamp;
  Halide::Expr bend;  // (1 - slope) / (1 + slope)

  // If signs are read: sample (x, y) finds its own at (x + sign_x, y + sign_y).
  Halide::ImageParam signs;  // y, word, plane
  Halide::Expr sign_x, sign_y;
};

struct Stages {
  Halide::Var x{"x"}, y{"y"}, term{"term"}, plane{"plane"};

  Halide::Func padded{"padded"};        // The input with its bias, and zeros around it.
  Halide::Func tall{"tall"};            // Upsampled along y, once for each term.
  Halide::Func upsampled{"upsampled"};  // And along x.
  Halide::Func activated{"activated"};
  Halide::Func narrow{"narrow"};            // Downsampled along x, once for each term.
  Halide::Func downsampled{"downsampled"};  // And along y.
  Halide::Func stored{"stored"};            // Rounded to the element type.
  Halide::Func output{"result"};

  Halide::Func sign_words{"sign_words"};  // Written or read; x counts words.
  Halide::Func signs{"packed_signs"};     // The second output.

  // Dense filters only.
  Halide::Func up_taps{"up_taps"}, down_taps{"down_taps"};
  Halide::RDom up_row, down_column;
};

Stages define(const Inputs& inputs, const Spec& spec, const Machine& machine);

}  // namespace sylvite::filtered_lrelu
