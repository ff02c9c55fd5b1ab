#include "apps/io/npy.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>

namespace sylvite::io {
namespace {

// By DType. NumPy has no bfloat16.
constexpr std::array<std::string_view, 12> type_codes{"u1", "i1", "u2", "i2", "u4", "i4",
                                                      "u8", "i8", "f2", "",   "f4", "f8"};

[[noreturn]] void damaged() { throw std::runtime_error("the .npy header is damaged"); }

// Removes and returns the first `count` bytes.
std::string_view take(std::string_view& bytes, std::size_t count) {
  if (count > bytes.size()) throw std::runtime_error("the .npy file is truncated");
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

// The header is a Python dict. This is its text from the key's value onwards.
std::string_view value_of(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) damaged();
  return header.substr(std::min(header.find_first_not_of(' ', colon + 1), header.size()));
}

Shape parse_shape(std::string_view text) {
  if (!starts_with(text, "(")) damaged();
  Shape shape;
  for (std::size_t at = 1;;) {
    at = text.find_first_not_of(", L", at);  // Python 2 wrote 3L.
    if (at == std::string_view::npos) damaged();
    if (text[at] == ')') break;
    std::int64_t extent = 0;
    const auto [end, error] = std::from_chars(&text[at], text.data() + text.size(), extent);
    if (error != std::errc() || extent < 0) damaged();
    shape.push_back(extent);
    at = end - text.data();
  }
  if (shape.size() > SYLVITE_MAX_RANK) throw std::runtime_error("the array has over 8 dimensions");
  return shape;
}

// From a value such as '<f4'.
DType parse_type(std::string_view text) {
  if (starts_with(text, "[")) throw std::runtime_error("the array holds records, not numbers");
  if (text.size() < 4) damaged();
  const std::string_view code = text.substr(2, text.find(text[0], 1) - 2);
  const auto* found = std::find(type_codes.begin(), type_codes.end(), code);
  if (code.empty() || found == type_codes.end()) {
    throw std::runtime_error("the array's type, '" + std::string(code.substr(0, 16)) +
                             "', is not an integer or a float of up to 64 bits");
  }
  return static_cast<DType>(found - type_codes.begin());
}

}  // namespace

HostArray decode_npy(std::string_view bytes) {
  if (!starts_with(bytes, npy_magic)) throw std::runtime_error("this is not a .npy file");
  const auto format = static_cast<unsigned char>(take(bytes, 8)[6]);
  if (format < 1 || format > 3) {
    throw std::runtime_error(".npy format " + std::to_string(format) + " is not one of 1 to 3");
  }
  std::uint32_t header_size = 0;
  take(bytes, format == 1 ? 2 : 4).copy(reinterpret_cast<char*>(&header_size), 4);
  const std::string_view header = take(bytes, header_size);

  const std::string_view type = value_of(header, "descr");
  const DType dtype = parse_type(type);
  const bool fortran_order = starts_with(value_of(header, "fortran_order"), "True");
  Shape shape = parse_shape(value_of(header, "shape"));
  const std::string_view data = take(bytes, byte_count(dtype, shape));

  if (fortran_order) std::reverse(shape.begin(), shape.end());
  HostArray array(dtype, shape);
  std::copy(data.begin(), data.end(), array.bytes.begin());
  if (type[1] == '>') {
    const auto size = static_cast<std::ptrdiff_t>(sylvite_dtype_size(dtype));
    for (auto at = array.bytes.begin(); at != array.bytes.end(); at += size) {
      std::reverse(at, at + size);
    }
  }
  if (!fortran_order) return array;
  std::vector<int> reversed(shape.size());
  std::iota(reversed.rbegin(), reversed.rend(), 0);
  return transposed(array, reversed);
}

HostArray read_npy(const Path& path) {
  return naming(path, [&] { return decode_npy(InputFile(path).bytes()); });
}

void write_npy(const Path& path, const HostArray& array) {
  const std::string code(type_codes.at(array.dtype));
  if (code.empty()) throw std::runtime_error(path.string() + ": .npy cannot hold bfloat16");
  std::string header = "{'descr': '<" + code + "', 'fortran_order': False, 'shape': (";
  for (const std::int64_t extent : array.shape) header += std::to_string(extent) + ", ";
  header += ")}";
  // Padded so that the data starts at a multiple of 64 bytes.
  header.append(63 - ((10 + header.size()) % 64), ' ').push_back('\n');
  const std::string format_and_size{1, 0, static_cast<char>(header.size() % 256),
                                    static_cast<char>(header.size() / 256)};
  write_file(path, {npy_magic, format_and_size, header, array.raw()});
}

}  // namespace sylvite::io
