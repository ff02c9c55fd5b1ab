#include "runtime/ops/upfirdn2d/transposition.h"

#include "generated/upfirdn2d_arguments.h"

namespace sylvite::detail {

bool is_channels_last(const Tensor& tensor) {
  constexpr int64_t fewest_channels = 8;
  return tensor.shape[1] >= fewest_channels && tensor.strides[1] == 1 && tensor.strides[3] != 1;
}

bool Transposition::is_wanted(const Call& call, const Tensor& tensor) {
  return call.device().backend != SYLVITE_CPU && element_size(tensor) <= 4 &&
         is_channels_last(tensor);
}

std::optional<Transposition> Transposition::choose(Call& call, const Tensor& tensor,
                                                   Direction direction) {
  using upfirdn2d::Layout;
  if (!is_wanted(call, tensor)) return std::nullopt;
  const bool is_input = direction == Direction::to_planes;
  const Layout pairs = is_input ? Layout::to_pairs : Layout::from_pairs;
  const Layout layout = element_size(tensor) == 2 ? pairs : Layout::transposed;
  const auto choice = upfirdn2d_variants().try_choose(
      call, static_cast<double>(tensor.shape[3]), [&](const upfirdn2d::Spec& spec) {
        return spec.layout == layout ? Fit::yes() : Fit::unrelated();
      });
  if (!choice) return std::nullopt;
  call.note(is_input ? "the input" : "the output",
            " is channels-last, so it is transposed through workspace");
  return Transposition(*choice, tensor, direction);
}

// Whether the pixels are evenly spaced across the ends of rows, as they are unless x is cropped.
bool Transposition::rows_join() const {
  return tensor_->strides[2] == tensor_->shape[3] * tensor_->strides[3];
}

// Rows that do not join are transposed one by one, so each must start at a whole word.
int64_t Transposition::pitch() const { return round_up(tensor_->shape[3], rows_join() ? 1 : 2); }

void Transposition::launch(Call& call, const Planes& planes, int64_t first_row,
                           const Tensor& planar) const {
  const int64_t images = planes.count / planes.channels;
  const int64_t rows = planar.shape[1];
  const int64_t width = planar.shape[2];
  const Tensor band =
      slice(slice(*tensor_, 1, planes.channel, planes.channels), 2, first_row, rows);
  const int64_t image_bytes = std::max<int64_t>(1, std::abs(band.strides[0])) * element_size(band);
  const int64_t at_once = rows_join() ? 1 + max_plane_bytes / 2 / image_bytes : 1;

  for (int64_t image = 0; image < images; image += at_once) {
    const int64_t count = std::min(at_once, images - image);
    const Tensor pixels = slice(band, 0, planes.image + image, count);
    const Tensor samples = slice(planar, 0, image * planes.channels, count * planes.channels);
    const int64_t length = rows_join() ? rows * width : width;
    const Dimension pixel_batch = dimension(pixels, rows_join() ? 0 : 2);
    const Dimension plane_batch =
        rows_join() ? Dimension{count, planes.channels * planar.strides[0]} : dimension(planar, 1);
    launch_matrices(
        call,
        restrided(pixels, band.dtype, {pixel_batch, {length, band.strides[3]}, dimension(band, 1)}),
        restrided(samples, band.dtype,
                  {plane_batch, {planes.channels, planar.strides[0]}, {length, 1}}));
  }
}

// `interleaved` is [batch, pixel, channel], and `planar` is [batch, channel, pixel].
void Transposition::launch_matrices(Call& call, const Tensor& interleaved,
                                    const Tensor& planar) const {
  // No tile has fewer than 32 pixels, so this many stay within a grid's limit.
  constexpr int64_t most_pixels = 32 * max_grid_extent;
  const int64_t per_word = 4 / element_size(planar);
  const bool to_planes = direction_ == Direction::to_planes;
  for (int64_t first = 0; first < planar.shape[2]; first += most_pixels) {
    const int64_t count = std::min(most_pixels, planar.shape[2] - first);
    const Tensor pixels = slice(interleaved, 1, first, count);
    const Tensor words = restrided(slice(planar, 2, first, count), SYLVITE_UINT32,
                                   {{planar.shape[0], planar.strides[0] / per_word},
                                    {planar.shape[1], planar.strides[1] / per_word},
                                    {divide_up(count, per_word), 1}});
    call.launch(choice_, Upfirdn2dTranspositionArguments()
                             .input(to_planes ? pixels : words)
                             .output(to_planes ? words : pixels));
  }
}

}  // namespace sylvite::detail
