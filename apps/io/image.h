// Pictures in PNG, JPEG, PPM and .npy files.
#pragma once

#include "apps/io/file.h"
#include "apps/io/host_array.h"

namespace sylvite::io {

constexpr std::int64_t max_image_pixels = std::int64_t{1} << 28;

struct Image {
  // Upright uint8 samples, height x width x channels, the channels being grey or RGB and then
  // perhaps alpha; plain grey has no third dimension. From a .npy file, whatever array it holds.
  HostArray pixels;
  std::string icc_profile{};
  bool from_npy = false;
};

// Goes by the content, whatever the file's name.
Image read_image(const Path& path);

// Goes by the extension. For PNG and PPM, the samples pass through to_uint8.
void write_image(const Path& path, const Image& image);

// The extension to which a copy of this file is written, or "" if its name is not an image's.
std::string writable_extension(const Path& path);

// Throws unless write_image knows the extension.
void check_writable(const Path& path);

// Floats run from 0 to 1, uint16 from 0 to 65,535 and int8 from -128; other integers must be
// 0 to 255.
HostArray to_uint8(const HostArray& samples);

// Throws if many of these floats are far above 1, as on a scale to 255: they would come out white.
void check_unit_range(const HostArray& samples);

// `left` and `right`, which have one shape, joined along the dimension given.
HostArray side_by_side(const HostArray& left, const HostArray& right, int dimension);

}  // namespace sylvite::io
