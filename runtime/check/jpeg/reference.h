// What sylvite_jpeg_distort must equal: a real save and reopen through libjpeg-turbo.
#pragma once

#include <cstdint>
#include <vector>

#include "sylvite/jpeg.h"

namespace sylvite::jpeg {

// Dense and interleaved.
struct Image {
  int width = 0;
  int height = 0;
  int channels = 0;
  std::vector<std::uint8_t> bytes;
};

struct Region {
  int x, y, width, height;
};

// The region, round-tripped and placed at the origin of an image that is otherwise `background`.
Image reference_distort(const Image& image, int quality, sylvite_subsampling subsampling,
                        const Region& region, std::uint8_t background = 0);

// Keeps its codec and buffers between calls, as a program that cared about speed would.
class TurboRoundTrip {
 public:
  TurboRoundTrip();
  TurboRoundTrip(const TurboRoundTrip&) = delete;
  TurboRoundTrip& operator=(const TurboRoundTrip&) = delete;
  ~TurboRoundTrip();

  // `result` must have the image's size.
  void run(const Image& image, int quality, sylvite_subsampling subsampling, const Region& region,
           Image& result);

 private:
  void* encoder_;
  void* decoder_;
  std::vector<std::uint8_t> file_;
};

}  // namespace sylvite::jpeg
