// What image.cpp and the file formats share.
#pragma once

#include "apps/io/image.h"

namespace sylvite::io {

// Zeroed uint8 pixels. Throws if the size is over the limit.
HostArray allocate_pixels(std::int64_t height, std::int64_t width, int channels);
void check_size(std::int64_t height, std::int64_t width);

inline int channel_count(const HostArray& pixels) {
  return pixels.shape.size() == 2 ? 1 : static_cast<int>(pixels.shape[2]);
}

// Applies the orientation in an Exif block, given from its TIFF header on.
HostArray upright(HostArray pixels, std::string_view exif);

Image decode_jpeg(std::string_view bytes);
Image decode_png(std::string_view bytes);
Image decode_ppm(std::string_view bytes);
std::string encode_png(const Image& image);
std::string encode_ppm(const HostArray& pixels);

}  // namespace sylvite::io
