#include "runtime/ops/concat/rows.h"

#include <algorithm>
#include <cstdlib>

#include "generated/concat_arguments.h"
#include "runtime/core/divisor.h"

namespace sylvite::detail {
namespace {

// What one launch may span of any tensor.
constexpr int64_t launch_bytes = int64_t{1} << 30;

// Launches for neighbouring inputs that fit the kernel's slots.
void launch_group(Call& call, const ConcatVariants::Choice& choice,
                  const std::vector<Placed>& group, const Rows& whole_out) {
  const concat::Spec& spec = choice.spec;
  const int64_t start = group.front().start;
  const Rows out = whole_out.columns(start, group.back().start + group.back().rows.width - start);
  const int unit_shift = __builtin_ctz(spec.unit);
  const int64_t width = out.width >> unit_shift;

  int64_t step = std::max(out.width, std::abs(out.stride));
  for (const Placed& input : group) step = std::max(step, std::abs(input.rows.stride));
  const int64_t band = std::max<int64_t>(launch_bytes / step, 1);

  for (int64_t first = 0; first < out.count; first += band) {
    const int64_t count = std::min(band, out.count - first);
    const auto as_units = [&](const Rows& rows) {
      Tensor units = *rows.tensor;
      units.byte_offset += rows.skipped + first * rows.stride;
      units.rank = 2;
      units.shape[0] = count;
      units.shape[1] = rows.width >> unit_shift;
      units.strides[0] = rows.stride >> unit_shift;
      units.strides[1] = 1;
      split_into_words(units, spec);
      return units;
    };
    ConcatRowsArguments arguments;
    for (std::size_t slot = 0; slot < group.size(); ++slot) {
      arguments.array(slot, as_units(group[slot].rows))
          .start(slot, static_cast<int32_t>((group[slot].start - start) >> unit_shift));
    }
    // A slot that is not in use starts past the last column, so its array is never read.
    const Tensor unread = as_units(group.front().rows);
    for (std::size_t slot = group.size(); slot < static_cast<std::size_t>(spec.slots); ++slot) {
      arguments.array(slot, unread).start(slot, static_cast<int32_t>(width));
    }
    // The stride between a thread's items is whole rows, unless that would copy many of them twice.
    const int64_t items = choice.knobs.items;
    const bool whole_rows = count >= 8 * items;
    const int64_t rows_per_stride = divide_up(count, items);
    const int64_t threads = whole_rows ? rows_per_stride * width : divide_up(count * width, items);
    const Divisor by_width(width);
    arguments.width(by_width.value)
        .width_multiplier(by_width.multiplier)
        .width_shift(by_width.shift)
        .rows(static_cast<int32_t>(count))
        .grid_size(static_cast<int32_t>(threads))
        .stride_is_rows(whole_rows)
        .rows_per_stride(static_cast<int32_t>(rows_per_stride))
        .output(as_units(out));
    call.launch(choice, arguments);
  }
}

}  // namespace

RowLayout::RowLayout(const Tensor& out, int axis)
    : innermost_first_(memory_order(out)), axis_(axis) {}

std::optional<Rows> RowLayout::rows_of(const Tensor& tensor) const {
  int64_t width = 1;
  int64_t count = 1;
  int64_t stride = 0;
  bool inside_row = true;
  for (int i = 0; i < tensor.rank; ++i) {
    const auto [extent, step] = dimension(tensor, innermost_first_[i]);
    if (extent > 1) {
      if (!inside_row && count == 1) stride = step;
      if (step != (inside_row ? width : count * stride)) return std::nullopt;
      (inside_row ? width : count) *= extent;
    }
    inside_row = inside_row && innermost_first_[i] != axis_;
  }
  const int64_t size = element_size(tensor);
  return Rows{&tensor, count, width * size, stride * size};
}

void join_rows(Call& call, const ConcatVariants::Choice& choice, const std::vector<Placed>& inputs,
               const Rows& out) {
  std::vector<Placed> group;
  group.reserve(choice.spec.slots);
  const auto joins = [&](const Placed& next) {
    return static_cast<int>(group.size()) < choice.spec.slots &&
           next.start == group.back().start + group.back().rows.width &&
           next.start + next.rows.width - group.front().start <= launch_bytes;
  };
  for (const auto& [rows, start] : inputs) {
    for (int64_t done = 0; done < rows.width; done += launch_bytes) {
      const Placed next{rows.columns(done, std::min(launch_bytes, rows.width - done)),
                        start + done};
      if (!group.empty() && !joins(next)) {
        launch_group(call, choice, group, out);
        group.clear();
      }
      group.push_back(next);
    }
  }
  launch_group(call, choice, group, out);
}

void split_into_words(Tensor& units, const concat::Spec& spec) {
  constexpr std::array word_types{SYLVITE_UINT8, SYLVITE_UINT16, SYLVITE_UINT32};
  const int words = spec.words();
  units.dtype = word_types.at(spec.word_bytes() / 2);
  for (int d = 0; d < units.rank; ++d) units.strides[d] *= words;
  units.shape[units.rank] = words;
  units.strides[units.rank++] = 1;
}

}  // namespace sylvite::detail
