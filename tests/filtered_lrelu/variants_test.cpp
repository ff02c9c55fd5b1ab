// Every scalar fused variant in the build, forced, against the fp64 reference.
#include "generators/filtered_lrelu/spec.h"
#include "tests/filtered_lrelu/trial.h"

namespace sylvite::test {
namespace {

using filtered_lrelu::Signs;
using filtered_lrelu::Spec;
using reference::Taps;

// A sum of `terms` products of small integers over a power of two, which float holds exactly.
Taps low_rank_taps(int size, int terms, bool symmetric, std::mt19937& random) {
  const auto draw = [&] {
    std::vector<float> line(size);
    for (float& tap : line) tap = (static_cast<float>(random() % 15) - 7) / 16;
    if (symmetric) std::copy_n(line.begin(), size / 2, line.rbegin());
    return line;
  };
  Taps taps{{size, size}, std::vector<float>(static_cast<std::size_t>(size) * size)};
  for (int t = 0; t < terms; ++t) {
    const auto column = draw();
    const auto row = draw();
    for (int i = 0; i < size * size; ++i) taps.values[i] += column[i / size] * row[i % size];
  }
  return taps;
}

// With `shorter`, the filter has fewer taps than the kernel has room for, where it may.
Taps taps_for(int size, int terms, bool folded, bool shorter, std::mt19937& random) {
  if (terms > 1) return low_rank_taps(size, terms, folded, random);
  const int less = shorter && size > 1 ? 1 : 0;
  return reference::random_taps(
      terms == 1 ? Shape{size - less} : Shape{size - less, size - 2 * less}, random);
}

// Pads an input so that the output has the given size, after a leading pad of any phase.
void fit_output(reference::FilteredLrelu& op, int height, int width, int pad_y, int pad_x) {
  const auto fit = [&](int outputs, int taps, int before, std::int64_t& size, int& after) {
    const int needed = (outputs - 1) * op.down + taps - 1;
    size = std::max(1, (needed - 2 * before) / op.up);
    after = needed - before - static_cast<int>(size) * op.up + (outputs + before + 8) % op.down;
  };
  op.padding.y0 = pad_y;
  op.padding.x0 = pad_x;
  fit(height, op.fu.height() + op.fd.height(), pad_y, op.x_shape[2], op.padding.y1);
  fit(width, op.fu.width() + op.fd.width(), pad_x, op.x_shape[3], op.padding.x1);
}

reference::FilteredLrelu configuration(const Spec& spec, int round, std::mt19937& random) {
  reference::FilteredLrelu op{{round == 1 ? 2 : 1, round < 3 ? 2 : 1, 0, 0}, {}, {}};
  op.fu = taps_for(spec.up_size(), spec.up_terms, false, round % 4 == 2, random);
  op.fd = taps_for(spec.down_size(), spec.down_terms, true, round % 4 == 3, random);
  op.up = spec.up;
  op.down = spec.down;
  op.flip = round % 3 == 0;
  op.slope = std::array{0.2, 0.0, 1.5}[round % 3];
  op.clamp = round % 4 == 1 ? INFINITY : 2.5;
  // A variant that reads signs is tested as the backward pass of the shape that it mirrors.
  if (spec.signs == Signs::read) {
    std::swap(op.fu, op.fd);
    std::swap(op.up, op.down);
  }
  return op;
}

TEST_P(FilteredLreluTest, EveryVariantAtEveryPhaseFromOneSampleToPastATile) {
  // Outputs of the kernel under test; the last two pass the tallest and the widest tile.
  constexpr std::array<std::array<int, 2>, 8> sizes{
      {{1, 1}, {2, 3}, {7, 17}, {27, 16}, {59, 32}, {60, 33}, {191, 9}, {5, 131}}};
  for (const Context& where : contexts()) {
    for (const BuiltVariant& variant : built_variants(where, "filtered_lrelu")) {
      const auto spec = SpecFields::parse<Spec>(variant.spec);
      if (spec.on_tensor_cores()) continue;
      for (int round = 0; round < static_cast<int>(sizes.size()); ++round) {
        SCOPED_TRACE(variant.name + ", round " + std::to_string(round));
        reference::FilteredLrelu op = configuration(spec, round, random);
        const auto [height, width] = sizes[round];
        const int pad = round < 4 ? (op.fu.width() + op.fd.width()) / 8 * 4 : -8;
        const int phase = round % 4;
        fit_output(op, height, width, pad + (round + round / 4) % 4, pad + phase);
        if (spec.signs == Signs::read) {
          op.padding.y1 += std::max(0, static_cast<int>(op.x_shape[2]) - height) * op.up;
          op.padding.x1 += std::max(0, static_cast<int>(op.x_shape[3]) - width) * op.up;
          op.x_shape[2] = height;
          op.x_shape[3] = width;
        }

        const Trial trial(where, op, reference::dtype_of(spec.type), random,
                          arrangements[round % 4], round != 4);
        if (spec.signs == Signs::none) {
          trial.check_forward(variant.name);
        } else {
          trial.check_forward_with_signs(spec.signs == Signs::write ? variant.name : "");
          trial.check_backward(spec.signs == Signs::read ? variant.name : "");
        }
      }
    }
  }
}

}  // namespace

SYLVITE_ON_EVERY_BACKEND(FilteredLreluTest);

}  // namespace sylvite::test
