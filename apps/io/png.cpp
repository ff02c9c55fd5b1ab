#include <png.h>

#include <array>

#include "apps/io/codecs.h"

namespace sylvite::io {
namespace {

[[noreturn]] void on_error(png_structp png, const char* message) {
  throw std::runtime_error(static_cast<const char*>(png_get_error_ptr(png)) + std::string(message));
}

// Warnings concern metadata, never pixels.
void on_warning(png_structp /*png*/, const char* /*message*/) {}

class Codec {
 public:
  enum Direction { reading, writing };

  explicit Codec(Direction direction) : direction_(direction) {
    const char* context = direction == reading ? "cannot decode the PNG: " : "cannot encode: ";
    const auto create = direction == reading ? png_create_read_struct : png_create_write_struct;
    png = create(PNG_LIBPNG_VER_STRING, const_cast<char*>(context), on_error, on_warning);
    info = png_create_info_struct(png);
    if (!info) throw std::bad_alloc();
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // check_size has the limit.
    png_set_benign_errors(png, 1);
  }
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  ~Codec() {
    if (direction_ == reading) png_destroy_read_struct(&png, &info, nullptr);
    if (direction_ == writing) png_destroy_write_struct(&png, &info);
  }

  png_structp png;
  png_infop info;

 private:
  Direction direction_;
};

void read_bytes(png_structp png, png_bytep data, std::size_t count) {
  auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
  if (rest.size() < count) png_error(png, "the file is truncated");
  rest.remove_prefix(rest.copy(reinterpret_cast<char*>(data), count));
}

void write_bytes(png_structp png, png_bytep data, std::size_t count) {
  static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<char*>(data), count);
}

std::string exif_of(const Codec& codec) {
  png_bytep data = nullptr;
  png_uint_32 size = 0;
  png_get_eXIf_1(codec.png, codec.info, &size, &data);
  return {data, data + size};
}

std::string icc_profile_of(const Codec& codec) {
  png_charp name = nullptr;
  int compression = 0;
  png_bytep data = nullptr;
  png_uint_32 size = 0;
  png_get_iCCP(codec.png, codec.info, &name, &compression, &data, &size);
  return {data, data + size};
}

// Older versions of libpng drop a damaged profile with a warning. Newer ones fail to write the
// file, or write one that they then warn of.
bool is_usable_profile(std::string_view profile, int channels) {
  constexpr std::size_t header_size = 132;
  if (profile.size() < header_size) return false;
  const auto* header = reinterpret_cast<png_const_bytep>(profile.data());
  const std::size_t declared_size = png_get_uint_32(header);
  const bool must_be_padded = header[8] >= 4;  // This is the major version.
  return declared_size == profile.size() && (!must_be_padded || declared_size % 4 == 0) &&
         profile.substr(16, 4) == (channels < 3 ? "GRAY" : "RGB ") &&
         profile.substr(36, 4) == "acsp";
}

}  // namespace

// Not libpng's one-call reader, which changes the samples of 16-bit and gamma-tagged files.
Image decode_png(std::string_view bytes) {
  const Codec codec(Codec::reading);
  png_set_read_fn(codec.png, &bytes, read_bytes);
  png_read_info(codec.png, codec.info);
  const std::int64_t height = png_get_image_height(codec.png, codec.info);
  const std::int64_t width = png_get_image_width(codec.png, codec.info);
  check_size(height, width);

  png_set_expand(codec.png);
  png_set_scale_16(codec.png);
  const int passes = png_set_interlace_handling(codec.png);
  png_read_update_info(codec.png, codec.info);
  HostArray pixels = allocate_pixels(height, width, png_get_channels(codec.png, codec.info));
  const std::size_t pitch = pixels.bytes.size() / height;
  for (std::int64_t row = 0; row < passes * height; ++row) {
    png_read_row(codec.png, &pixels.bytes[row % height * pitch], nullptr);
  }
  png_read_end(codec.png, codec.info);
  return {upright(std::move(pixels), exif_of(codec)), icc_profile_of(codec)};
}

std::string encode_png(const Image& image) {
  constexpr std::array colour_types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                    PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
  const HostArray& pixels = image.pixels;
  std::string bytes;
  const Codec codec(Codec::writing);
  png_set_write_fn(codec.png, &bytes, write_bytes, [](png_structp) {});
  png_set_IHDR(codec.png, codec.info, pixels.shape[1], pixels.shape[0], 8,
               colour_types.at(channel_count(pixels) - 1), PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  if (is_usable_profile(image.icc_profile, channel_count(pixels))) {
    png_set_iCCP(codec.png, codec.info, "ICC profile", PNG_COMPRESSION_TYPE_DEFAULT,
                 reinterpret_cast<png_const_bytep>(image.icc_profile.data()),
                 image.icc_profile.size());
  }
  png_set_compression_level(codec.png, 2);  // Compression is most of the program's time.
  png_write_info(codec.png, codec.info);
  const std::size_t pitch = pixels.bytes.size() / pixels.shape[0];
  for (std::size_t at = 0; at < pixels.bytes.size(); at += pitch) {
    png_write_row(codec.png, &pixels.bytes[at]);
  }
  png_write_end(codec.png, nullptr);
  return bytes;
}

}  // namespace sylvite::io
