#include "runtime/ops/upfirdn2d/chain.h"

#include <array>

#include "runtime/core/real.h"
#include "runtime/ops/upfirdn2d/transposition.h"

namespace sylvite::detail {
namespace {

// Steps take turns to write two buffers of this size, which a large GPU keeps in its L2 cache.
constexpr int64_t scratch_buffer_bytes = 16 << 20;
// Both buffers together, where a tensor is transposed. The second may start after a gap.
constexpr int64_t transposing_scratch_bytes = (96 << 20) - Call::scratch_spacing;
// Transposed planes start at cache lines.
constexpr int64_t line_bytes = 128;

// The steps, and the transpositions that may come before and after them.
struct Chain {
  const std::vector<Step>& steps;
  const Tensor& input;
  const Tensor& output;
  std::optional<Transposition> before, after;

  [[nodiscard]] bool transposes() const { return before || after; }

  // Step i reads stage i and makes stage i + 1. A stage is in scratch, or is the caller's tensor.
  [[nodiscard]] bool is_scratch(std::size_t stage) const {
    return (stage > 0 || before) && (stage < steps.size() || after);
  }
  [[nodiscard]] Form form(std::size_t stage) const {
    if (stage > 0) return steps[stage - 1].result;
    return {element_of(input, "the input"), input.shape[2], input.shape[3]};
  }
  // Where some planes of a stage lie in scratch, as [plane, row, column].
  [[nodiscard]] Tensor layout(const Tensor& scratch, std::size_t stage, int64_t planes,
                              int64_t rows) const {
    const auto [type, height, width] = form(stage);
    int64_t pitch = width;
    if (stage == 0) pitch = before->pitch();
    if (stage == steps.size()) pitch = after->pitch();
    const int64_t area = round_up(rows * pitch, transposes() ? line_bytes / bytes_of(type) : 1);
    return restrided(scratch, dtype_of(type), {{planes, area}, {rows, pitch}, {width, 1}});
  }
};

// What one plane of a band of output rows needs.
struct Needs {
  std::array<int64_t, 2> scratch_bytes{};
  int64_t span_bytes = 0;      // Of the input or the output.
  int64_t rows = 0;            // The most that any kernel makes.
  int64_t planes = INT64_MAX;  // How many fit the bound on scratch.

  Needs(const Chain& chain, int64_t band) {
    span_bytes = plane_bytes(chain.output, band);
    for (std::size_t stage = chain.steps.size() + 1; stage-- > 0;) {
      band = std::min(band, chain.form(stage).height);
      if (stage > 0 || chain.before) rows = std::max(rows, band);
      if (chain.is_scratch(stage)) {
        const Tensor plane = chain.layout({}, stage, 1, band);
        int64_t& bytes = scratch_bytes[stage % 2];
        bytes = std::max(bytes, plane.strides[0] * element_size(plane));
      }
      if (stage > 0) band = chain.steps[stage - 1].along_y.most_inputs_for(band);
    }
    span_bytes = std::max(span_bytes, plane_bytes(chain.input, band));
    if (chain.transposes()) {
      planes = transposing_scratch_bytes / (scratch_bytes[0] + scratch_bytes[1]);
    } else if (scratch() > 0) {
      planes = scratch_buffer_bytes / scratch();
    }
  }

  [[nodiscard]] int64_t scratch() const { return std::max(scratch_bytes[0], scratch_bytes[1]); }
  [[nodiscard]] bool can_launch() const {
    return std::max(scratch(), span_bytes) <= max_plane_bytes && rows <= max_grid_extent;
  }
};

// The size of the fewest equal parts that are at most `most`, in whole units if there is room.
int64_t even_part(int64_t total, int64_t most, int64_t unit) {
  if (most >= total) return total;
  if (most < unit) unit = 1;
  return round_up(divide_up(total, divide_up(total, most / unit * unit)), unit);
}

// The most output rows of which `planes` planes fit; at least one.
int64_t tallest_band(const Chain& chain, int64_t planes) {
  const auto fits = [&](int64_t band) {
    const Needs needs(chain, band);
    return needs.can_launch() && needs.planes >= planes;
  };
  int64_t low = 1;
  int64_t high = chain.output.shape[2];
  if (fits(high)) return high;
  while (high - low > 1) {
    const int64_t middle = (low + high) / 2;
    (fits(middle) ? low : high) = middle;
  }
  return low;
}

struct Slicing {
  int64_t band, planes;          // The most output rows, and planes, in a slice.
  std::array<int64_t, 2> bytes;  // Of the two buffers.
};

Slicing slicing_of(const Chain& chain) {
  const Tensor& output = chain.output;
  // A slice of few channels would use only a part of each pixel's cache lines. So transposed
  // slices keep many channels together, and are cut into lower bands instead.
  constexpr int64_t channels_together = 192;
  constexpr int64_t channel_unit = 32;
  constexpr int64_t row_unit = 8;
  const int64_t channels = output.shape[1];
  const int64_t height = output.shape[2];
  const int64_t wanted =
      chain.transposes() ? even_part(channels, channels_together, channel_unit) : 1;
  const int64_t band = even_part(height, tallest_band(chain, wanted), row_unit);
  const Needs needs(chain, band);
  if (!needs.can_launch()) {
    fail(SYLVITE_LIMIT_EXCEEDED, "the rows under one row of the output span 1 GiB or more");
  }

  int64_t most = std::clamp<int64_t>(needs.planes, 1, output.shape[0] * channels);
  if (chain.transposes() && most < channels) most = even_part(channels, most, channel_unit);
  const int64_t unit = chain.transposes() ? Call::scratch_spacing : 1;
  return {
      band, most, {round_up(most * needs.scratch_bytes[0], unit), most * needs.scratch_bytes[1]}};
}

void run_band(Call& call, const Chain& chain, const Planes& planes, Range band,
              const std::array<const Tensor*, 2>& scratch) {
  const std::vector<Step>& steps = chain.steps;
  std::vector<Range> rows(steps.size() + 1, band);  // Of each stage.
  for (std::size_t i = steps.size(); i-- > 0;) {
    rows[i] = steps[i].along_y.inputs_for(rows[i + 1], chain.form(i).height);
  }
  const auto view_of = [&](std::size_t stage) {
    const auto [first, count] = rows[stage];
    if (chain.is_scratch(stage))
      return chain.layout(*scratch[stage % 2], stage, planes.count, count);
    return slice(planes.of(stage == 0 ? chain.input : chain.output), 1, first, count);
  };

  Tensor source = view_of(0);
  if (chain.before) chain.before->launch(call, planes, rows[0].first, source);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const int64_t first = rows[i + 1].first;
    const Tensor result = view_of(i + 1);
    steps[i].launch({planes, source, result, first, steps[i].along_y.from(rows[i].first, first)});
    source = result;
  }
  if (chain.after) chain.after->launch(call, planes, band.first, source);
}

}  // namespace

void run_chain(Call& call, const std::vector<Step>& steps, const Tensor& input,
               const Tensor& output, const Tensor* also) {
  Chain chain{steps, input, output, {}, {}};
  if (steps.size() > 1 || !steps[0].suits_channels_last) {
    chain.before = Transposition::choose(call, input, Transposition::Direction::to_planes);
    chain.after = Transposition::choose(call, output, Transposition::Direction::from_planes);
  }

  Slicing slicing = slicing_of(chain);
  // Transposing is only for speed, so a call that has no room for it goes without.
  if (chain.transposes() && !call.has_room_for(slicing.bytes[0] + slicing.bytes[1])) {
    call.note("the workspace has no room for transposing, so nothing is transposed");
    chain.before = chain.after = std::nullopt;
    slicing = slicing_of(chain);
  }
  const int64_t channels = output.shape[1];
  const int64_t height = output.shape[2];
  const int64_t band = slicing.band;
  const std::array scratch{&call.scratch(SYLVITE_UINT8, {slicing.bytes[0]}),
                           &call.scratch(SYLVITE_UINT8, {slicing.bytes[1]})};
  if (!call.start()) return;

  // The steps never see a transposed tensor's strides, so those do not limit a run of planes.
  const Tensor shape_only =
      restrided(output, output.dtype, {{output.shape[0], 0}, {channels, 0}, {1, 0}, {1, 0}});
  for_each_run_of_planes(
      {chain.before ? &shape_only : &input, chain.after ? nullptr : &output, also}, slicing.planes,
      [&](const Planes& planes) {
        for (int64_t row = 0; row < height; row += band) {
          run_band(call, chain, planes, {row, std::min(band, height - row)}, scratch);
        }
      });
}

}  // namespace sylvite::detail
