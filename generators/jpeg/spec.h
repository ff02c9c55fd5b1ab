// What a JPEG variant has compiled in, and the geometry that its driver shares.
//
// `encode` takes pixels through the lossy steps and leaves 8-bit planes in the workspace; `decode`
// turns those back into pixels. The planes are cut into strips 16 pixels wide, and into MCU rows
// of 8 lines, a line being one row of chroma with its one or two rows of luma. An MCU row is
// stored as bands of 8 rows of bytes: luma's one or two, then chroma's. Where chroma is halved,
// each strip's Cb and Cr blocks lie side by side in one band.
#pragma once

#include <cstdint>

#include "generators/shared/fields.h"

namespace sylvite::jpeg {

inline constexpr int strip_width = 16;
inline constexpr int strip_words = strip_width / 4;
// The CPU takes 16 blocks in a vector, so its planes are padded to whole groups of strips.
inline constexpr int cpu_strip_group = 8;

enum class Stage : std::uint8_t { encode, decode };
enum class Sampling : std::uint8_t { s420, s422, s444, grey };
enum class Element : std::uint8_t { u8, f16, f32 };  // u8 serves int8 too.

// How pixels are read or written.
enum class Access : std::uint8_t {
  aligned,  // 16 bytes at a time: whole strips, aligned rows, no regions.
  packed,   // Rows of interleaved bytes at any address.
  strided   // An element at a time, with any strides.
};

enum RegionMode : std::uint8_t { no_regions, regions_as_sizes, regions_as_corners };

struct Spec {
  Stage stage = Stage::encode;
  Sampling sampling = Sampling::s420;
  Element element = Element::u8;
  Access access = Access::strided;
  bool planar = false;  // For aligned access.

  void declare(SpecFields& field) {
    field("stage", stage, {"encode", "decode"});
    field("sampling", sampling, {"420", "422", "444", "grey"});
    field("element", element, {"u8", "f16", "f32"});
    field("access", access, {"aligned", "packed", "strided"});
    field("layout", planar, {"nhwc", "nchw"});
  }

  [[nodiscard]] int channels() const { return sampling == Sampling::grey ? 1 : 3; }
  [[nodiscard]] bool halves_width() const {
    return sampling == Sampling::s420 || sampling == Sampling::s422;
  }
  [[nodiscard]] int rows_per_line() const { return sampling == Sampling::s420 ? 2 : 1; }
  [[nodiscard]] int bands() const { return halves_width() ? rows_per_line() + 1 : channels(); }

  [[nodiscard]] int element_bytes() const { return 1 << static_cast<int>(element); }
  // How many channels share a row of memory.
  [[nodiscard]] int interleaved() const {
    return planar || access == Access::strided ? 1 : channels();
  }
  [[nodiscard]] int pixel_planes() const { return channels() / interleaved(); }
};

}  // namespace sylvite::jpeg
