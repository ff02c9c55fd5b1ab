#include "runtime/check/jpeg/reference.h"

#include <turbojpeg.h>

#include <array>
#include <stdexcept>

namespace sylvite::jpeg {

TurboRoundTrip::TurboRoundTrip() : encoder_(tjInitCompress()), decoder_(tjInitDecompress()) {}

TurboRoundTrip::~TurboRoundTrip() {
  tjDestroy(encoder_);
  tjDestroy(decoder_);
}

void TurboRoundTrip::run(const Image& image, int quality, sylvite_subsampling subsampling,
                         const Region& region, Image& result) {
  const bool grey = image.channels == 1;
  const int format = grey ? TJPF_GRAY : TJPF_RGB;
  const int mode = grey ? TJSAMP_GRAY : std::array{TJSAMP_420, TJSAMP_422, TJSAMP_444}[subsampling];
  const int pitch = image.width * image.channels;
  const std::size_t corner = (static_cast<std::size_t>(region.y) * image.width) + region.x;

  file_.resize(tjBufSize(region.width, region.height, mode));
  std::uint8_t* file = file_.data();
  unsigned long size = file_.size();
  // The accurate DCT is libjpeg's default, but not this wrapper's.
  if (tjCompress2(encoder_, &image.bytes[corner * image.channels], region.width, pitch,
                  region.height, format, &file, &size, mode, quality,
                  TJFLAG_ACCURATEDCT | TJFLAG_NOREALLOC) != 0 ||
      tjDecompress2(decoder_, file, size, result.bytes.data(), region.width, pitch, region.height,
                    format, TJFLAG_ACCURATEDCT) != 0) {
    throw std::runtime_error(tjGetErrorStr());
  }
}

Image reference_distort(const Image& image, int quality, sylvite_subsampling subsampling,
                        const Region& region, std::uint8_t background) {
  Image result{image.width, image.height, image.channels,
               std::vector<std::uint8_t>(image.bytes.size(), background)};
  TurboRoundTrip().run(image, quality, subsampling, region, result);
  return result;
}

}  // namespace sylvite::jpeg
