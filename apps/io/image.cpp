#include "apps/io/image.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "apps/io/codecs.h"
#include "apps/io/npy.h"

namespace sylvite::io {
namespace {

Image decode(std::string_view bytes) {
  if (starts_with(bytes, "\x89PNG")) return decode_png(bytes);
  if (starts_with(bytes, "\xFF\xD8")) return decode_jpeg(bytes);
  if (starts_with(bytes, npy_magic)) return {decode_npy(bytes), "", true};
  for (const char* magic : {"P2", "P3", "P5", "P6"}) {
    if (starts_with(bytes, magic)) return decode_ppm(bytes);
  }
  throw std::runtime_error("this is not a PNG, JPEG, PPM or .npy file");
}

std::string encode(const Image& image, const std::string& extension) {
  Image picture{to_uint8(image.pixels), image.icc_profile};
  Shape& shape = picture.pixels.shape;
  if (shape.size() == 4 && shape[0] == 1) shape.erase(shape.begin());
  if (shape.size() < 2 || shape.size() > 3 || channel_count(picture.pixels) > 4 ||
      picture.pixels.bytes.empty()) {
    throw std::runtime_error("an array of " + to_string(image.pixels.shape) +
                             " is not one picture; write it as .npy");
  }
  return extension == ".png" ? encode_png(picture) : encode_ppm(picture.pixels);
}

double on_8_bit_scale(double value, DType dtype) {
  switch (dtype) {
    case SYLVITE_INT8: return value + 128;
    case SYLVITE_UINT16: return value / 257;
    case SYLVITE_FLOAT16:
    case SYLVITE_FLOAT32:
    case SYLVITE_FLOAT64: return std::isnan(value) ? 0 : std::clamp(value, 0.0, 1.0) * 255;
    default:
      if (value >= 0 && value <= 255) return value;
      throw std::runtime_error("the array holds " + std::to_string(std::llround(value)) +
                               ", but samples of its type must be 0 to 255");
  }
}

}  // namespace

void check_size(std::int64_t height, std::int64_t width) {
  const std::string size = std::to_string(width) + " x " + std::to_string(height) + " pixels";
  if (height <= 0 || width <= 0) throw std::runtime_error("the image is empty: " + size);
  if (height > max_image_pixels / width) {
    throw std::runtime_error(size + " is over the limit of 268 million");
  }
}

HostArray allocate_pixels(std::int64_t height, std::int64_t width, int channels) {
  check_size(height, width);
  return {SYLVITE_UINT8, channels == 1 ? Shape{height, width} : Shape{height, width, channels}};
}

Image read_image(const Path& path) {
  return naming(path, [&] { return decode(InputFile(path).bytes()); });
}

std::string writable_extension(const Path& path) {
  static const std::map<std::string, std::string> extensions{
      {".png", ".png"}, {".jpg", ".png"}, {".jpeg", ".png"}, {".jpe", ".png"}, {".jfif", ".png"},
      {".ppm", ".ppm"}, {".pgm", ".pgm"}, {".pnm", ".pnm"},  {".npy", ".npy"}};
  const auto found = extensions.find(extension_of(path));
  return found == extensions.end() ? "" : found->second;
}

void check_writable(const Path& path) {
  if (!path.has_extension() || writable_extension(path) != extension_of(path)) {
    throw std::runtime_error(path.string() + ": the output's name must end in .png, .ppm or .npy");
  }
}

void write_image(const Path& path, const Image& image) {
  check_writable(path);
  if (extension_of(path) == ".npy") {
    write_npy(path, image.pixels);
  } else {
    write_file(path, {naming(path, [&] { return encode(image, extension_of(path)); })});
  }
}

HostArray to_uint8(const HostArray& samples) {
  if (samples.dtype == SYLVITE_UINT8) return samples;
  HostArray result(SYLVITE_UINT8, samples.shape);
  for (std::size_t i = 0; i < result.bytes.size(); ++i) {
    result.bytes[i] = std::lround(on_8_bit_scale(value_at(samples, i), samples.dtype));
  }
  return result;
}

void check_unit_range(const HostArray& samples) {
  const std::size_t count = samples.size();
  std::size_t far_above = 0;
  for (std::size_t i = 0; i < count; ++i) far_above += value_at(samples, i) > 4 ? 1 : 0;
  if (far_above > count / 20) {
    throw std::runtime_error("floats must run from 0 to 1, but many are over 4; divide by 255");
  }
}

HostArray side_by_side(const HostArray& left, const HostArray& right, int dimension) {
  Shape shape = left.shape;
  const std::size_t run = byte_count(left.dtype, Shape(shape.begin() + dimension, shape.end()));
  shape[dimension] *= 2;
  HostArray joined(left.dtype, shape);
  for (std::size_t at = 0; at < left.bytes.size(); at += run) {
    std::copy_n(&left.bytes[at], run, &joined.bytes[2 * at]);
    std::copy_n(&right.bytes[at], run, &joined.bytes[(2 * at) + run]);
  }
  return joined;
}

}  // namespace sylvite::io
