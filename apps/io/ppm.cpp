// Netpbm's colour and grey formats, in binary (P6, P5) and in text (P3, P2).
#include <algorithm>
#include <charconv>

#include "apps/io/codecs.h"

namespace sylvite::io {
namespace {

constexpr const char* truncated = "the PPM file is truncated";

void skip_to(std::string_view& text, std::size_t position) {
  text.remove_prefix(std::min(position, text.size()));
}

void skip_comment(std::string_view& text) {
  if (starts_with(text, "#")) skip_to(text, text.find_first_of("\r\n"));
}

std::int64_t take_number(std::string_view& text) {
  do {
    skip_comment(text);
    skip_to(text, text.find_first_not_of(" \t\r\n\v\f"));
  } while (starts_with(text, "#"));
  if (text.empty()) throw std::runtime_error(truncated);
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || value < 0) {
    throw std::runtime_error("the PPM file is damaged: a number is missing or out of range");
  }
  skip_to(text, end - text.data());
  return value;
}

std::int64_t take_big_endian(std::string_view& bytes, int size) {
  std::int64_t value = 0;
  for (int i = 0; i < size; ++i) value = (value << 8) | static_cast<std::uint8_t>(bytes[i]);
  bytes.remove_prefix(size);
  return value;
}

}  // namespace

Image decode_ppm(std::string_view bytes) {
  const bool binary = bytes[1] == '5' || bytes[1] == '6';
  const int channels = bytes[1] == '3' || bytes[1] == '6' ? 3 : 1;
  bytes.remove_prefix(2);
  const std::int64_t width = take_number(bytes);
  const std::int64_t height = take_number(bytes);
  const std::int64_t white = take_number(bytes);
  if (white < 1 || white > 65535) {
    throw std::runtime_error("the PPM maximum value is " + std::to_string(white) +
                             "; the range is 1 to 65535");
  }
  check_size(height, width);
  skip_comment(bytes);

  const int sample_size = binary && white > 255 ? 2 : 1;
  const auto data_size = static_cast<std::size_t>(height * width * channels * sample_size);
  // One character ends the header, but programs on Windows write two.
  skip_to(bytes, starts_with(bytes, "\r\n") && bytes.size() == data_size + 2 ? 2 : 1);
  if (bytes.size() < data_size) throw std::runtime_error(truncated);

  HostArray pixels = allocate_pixels(height, width, channels);
  for (std::uint8_t& sample : pixels.bytes) {
    const std::int64_t value = binary ? take_big_endian(bytes, sample_size) : take_number(bytes);
    if (value > white) throw std::runtime_error("a PPM sample is over the file's maximum value");
    sample = white == 255 ? value : ((value * 255) + (white / 2)) / white;
  }
  return {std::move(pixels)};
}

std::string encode_ppm(const HostArray& pixels) {
  const int channels = channel_count(pixels);
  const bool has_alpha = channels % 2 == 0;
  std::string bytes = (channels < 3 ? "P5\n" : "P6\n") + std::to_string(pixels.shape[1]) + " " +
                      std::to_string(pixels.shape[0]) + "\n255\n";
  if (!has_alpha) return bytes.append(pixels.raw());
  for (std::size_t at = 0; at < pixels.bytes.size(); at += channels) {
    if (pixels.bytes[at + channels - 1] != 255) {
      throw std::runtime_error("PPM cannot hold the image's transparency; write .png or .npy");
    }
    bytes.append(pixels.raw().substr(at, channels - 1));
  }
  return bytes;
}

}  // namespace sylvite::io
