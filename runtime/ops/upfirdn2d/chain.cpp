#include "runtime/ops/upfirdn2d/chain.h"

#include <array>

#include "runtime/core/real.h"

namespace sylvite::detail {
namespace {

// Steps take turns to write two buffers of this size, which a large GPU keeps in its L2 cache.
constexpr int64_t scratch_buffer_bytes = 16 << 20;

// What one plane of a band of output rows needs.
struct Needs {
  std::array<int64_t, 2> scratch_bytes{};
  int64_t span_bytes = 0;  // Of the input or the output.
  int64_t rows = 0;        // The most that any step makes.

  Needs(const std::vector<Step>& steps, const Tensor& input, const Tensor& output, int64_t band) {
    span_bytes = plane_bytes(output, band);
    for (std::size_t i = steps.size(); i-- > 0;) {
      const Form& result = steps[i].result;
      band = std::min(band, result.height);
      rows = std::max(rows, band);
      if (i + 1 < steps.size()) {
        int64_t& bytes = scratch_bytes[i % 2];
        bytes = std::max(bytes, band * result.width * bytes_of(result.type));
      }
      band = steps[i].along_y.most_inputs_for(band);
    }
    span_bytes = std::max(span_bytes, plane_bytes(input, std::min(band, input.shape[2])));
  }

  [[nodiscard]] int64_t scratch() const { return std::max(scratch_bytes[0], scratch_bytes[1]); }
  [[nodiscard]] bool fit(int64_t scratch_limit) const {
    return scratch() <= scratch_limit && span_bytes <= max_plane_bytes && rows <= max_grid_extent;
  }
};

void run_band(const std::vector<Step>& steps, const Planes& planes, const Tensor& input,
              const Tensor& output, Range band, const std::array<const Tensor*, 2>& scratch) {
  // Step i reads rows[i] and makes rows[i + 1].
  std::vector<Range> rows(steps.size() + 1, band);
  for (std::size_t i = steps.size(); i-- > 0;) {
    const int64_t height = i == 0 ? input.shape[2] : steps[i - 1].result.height;
    rows[i] = steps[i].along_y.inputs_for(rows[i + 1], height);
  }

  Tensor source = slice(planes.of(input), 1, rows[0].first, rows[0].count);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const auto [first, count] = rows[i + 1];
    const int64_t width = steps[i].result.width;
    const Tensor result =
        i + 1 == steps.size()
            ? slice(planes.of(output), 1, first, count)
            : restrided(*scratch[i % 2], dtype_of(steps[i].result.type),
                        {{planes.count, count * width}, {count, width}, {width, 1}});
    steps[i].launch({planes, source, result, first, steps[i].along_y.from(rows[i].first, first)});
    source = result;
  }
}

}  // namespace

void run_chain(Call& call, const std::vector<Step>& steps, const Tensor& input,
               const Tensor& output, const Tensor* also) {
  const int64_t height = output.shape[2];
  int64_t band = height;
  while (band > 1 && !Needs(steps, input, output, band).fit(scratch_buffer_bytes)) {
    band = divide_up(band, 2);
  }
  const Needs needs(steps, input, output, band);
  if (!needs.fit(max_plane_bytes)) {
    fail(SYLVITE_LIMIT_EXCEEDED, "the rows under one row of the output span 1 GiB or more");
  }

  int64_t most = output.shape[0] * output.shape[1];
  if (needs.scratch() > 0)
    most = std::clamp<int64_t>(scratch_buffer_bytes / needs.scratch(), 1, most);
  const std::array scratch{&call.scratch(SYLVITE_UINT8, {most * needs.scratch_bytes[0]}),
                           &call.scratch(SYLVITE_UINT8, {most * needs.scratch_bytes[1]})};
  if (!call.start()) return;

  for_each_run_of_planes({&input, &output, also}, most, [&](const Planes& planes) {
    for (int64_t row = 0; row < height; row += band) {
      run_band(steps, planes, input, output, {row, std::min(band, height - row)}, scratch);
    }
  });
}

}  // namespace sylvite::detail
