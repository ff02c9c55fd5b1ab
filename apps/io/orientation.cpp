#include <utility>

#include "apps/io/codecs.h"

namespace sylvite::io {
namespace {

// 1 to 8 as Exif numbers them. Like viewers, this takes damaged metadata as upright.
std::size_t orientation_in(std::string_view exif) {
  const bool big_endian = starts_with(exif, "MM");
  const auto number = [&](std::size_t at, std::size_t size) {
    std::size_t value = 0;
    for (std::size_t i = 0; i < size && at + size <= exif.size(); ++i) {
      value = (value << 8) | static_cast<std::uint8_t>(exif[at + (big_endian ? i : size - 1 - i)]);
    }
    return value;
  };
  constexpr std::size_t orientation_tag = 0x112;
  const std::size_t directory = number(4, 4);
  for (std::size_t i = 0; i < number(directory, 2); ++i) {
    const std::size_t entry = directory + 2 + (12 * i);
    if (number(entry, 2) == orientation_tag) return number(entry + 8, 2);
  }
  return 1;
}

void flip(Tensor& pixels, int dimension) {
  pixels.byte_offset += (pixels.shape[dimension] - 1) * pixels.strides[dimension];
  pixels.strides[dimension] *= -1;
}

}  // namespace

HostArray upright(HostArray pixels, std::string_view exif) {
  const std::size_t orientation = orientation_in(exif);
  if (orientation < 2 || orientation > 8) return pixels;
  Tensor turned = pixels.tensor();
  if (orientation >= 5) {
    std::swap(turned.shape[0], turned.shape[1]);
    std::swap(turned.strides[0], turned.strides[1]);
  }
  // After the transposition, each group of four runs: as it is, mirrored, both, upside down.
  const std::size_t flips = (orientation - 1) % 4;
  if (flips == 1 || flips == 2) flip(turned, 1);
  if (flips == 2 || flips == 3) flip(turned, 0);
  return gathered(turned);
}

}  // namespace sylvite::io
