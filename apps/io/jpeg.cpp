#include <array>
#include <cstdio>
#include <cstdlib>

#include "apps/io/codecs.h"

// These need <cstdio> first, and jerror.h needs jpeglib.h.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace sylvite::io {
namespace {

constexpr int exif_marker = JPEG_APP0 + 1;
constexpr int icc_marker = JPEG_APP0 + 2;

[[noreturn]] void on_error(j_common_ptr codec) {
  std::array<char, JMSG_LENGTH_MAX> message{};
  codec->err->format_message(codec, message.data());
  throw std::runtime_error(std::string("cannot decode the JPEG: ") + message.data());
}

// libjpeg only warns of missing or corrupt data, and makes up the pixels.
void on_message(j_common_ptr codec, int level) {
  switch (codec->err->msg_code) {
    // Quirks of cameras and editors, which leave the picture whole.
    case JWRN_ADOBE_XFORM:
    case JWRN_BOGUS_ICC:
    case JWRN_EXTRANEOUS_DATA:
    case JWRN_JFIF_MAJOR:
    case JWRN_NOT_SEQUENTIAL: break;
    default:
      if (level < 0) on_error(codec);
  }
}

std::string exif_of(const jpeg_decompress_struct& codec) {
  constexpr std::string_view prefix("Exif\0\0", 6);
  for (const auto* saved = codec.marker_list; saved; saved = saved->next) {
    const std::string_view data(reinterpret_cast<const char*>(saved->data), saved->data_length);
    if (saved->marker == exif_marker && starts_with(data, prefix)) {
      return std::string(data.substr(prefix.size()));
    }
  }
  return "";
}

std::string icc_profile_of(jpeg_decompress_struct& codec) {
  JOCTET* data = nullptr;
  unsigned size = 0;
  if (!jpeg_read_icc_profile(&codec, &data, &size)) return "";
  const std::unique_ptr<JOCTET, void (*)(void*)> owned(data, std::free);
  return {data, data + size};
}

// CMYK is stored inverted, as Photoshop began it: 255 is no ink.
HostArray rgb_from_cmyk(const HostArray& cmyk) {
  HostArray rgb = allocate_pixels(cmyk.shape[0], cmyk.shape[1], 3);
  for (std::size_t i = 0; i < rgb.bytes.size(); ++i) {
    const std::uint8_t* inks = &cmyk.bytes[i / 3 * 4];
    rgb.bytes[i] = ((inks[i % 3] * inks[3]) + 127) / 255;
  }
  return rgb;
}

}  // namespace

Image decode_jpeg(std::string_view bytes) {
  jpeg_error_mgr errors{};
  jpeg_decompress_struct codec{};
  codec.err = jpeg_std_error(&errors);
  errors.error_exit = on_error;
  errors.emit_message = on_message;
  jpeg_create_decompress(&codec);
  const std::unique_ptr<jpeg_decompress_struct, void (*)(j_decompress_ptr)> cleanup(
      &codec, jpeg_destroy_decompress);

  jpeg_mem_src(&codec, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  jpeg_save_markers(&codec, exif_marker, 0xFFFF);
  jpeg_save_markers(&codec, icc_marker, 0xFFFF);
  jpeg_read_header(&codec, TRUE);
  if (codec.out_color_space == JCS_UNKNOWN) {
    throw std::runtime_error("the JPEG is not grey, RGB or CMYK");
  }

  HostArray pixels = allocate_pixels(codec.image_height, codec.image_width, codec.num_components);
  jpeg_start_decompress(&codec);
  const std::size_t pitch = pixels.bytes.size() / codec.output_height;
  while (codec.output_scanline < codec.output_height) {
    JSAMPROW row = &pixels.bytes[codec.output_scanline * pitch];
    jpeg_read_scanlines(&codec, &row, 1);
  }
  if (codec.out_color_space == JCS_CMYK) return {upright(rgb_from_cmyk(pixels), exif_of(codec))};
  return {upright(std::move(pixels), exif_of(codec)), icc_profile_of(codec)};
}

}  // namespace sylvite::io
