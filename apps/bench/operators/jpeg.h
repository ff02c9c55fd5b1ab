// The picture that the JPEG benchmarks compress.
#pragma once

#include "runtime/check/jpeg/reference.h"

namespace sylvite::bench {

inline constexpr int jpeg_quality = 75;

// Waves, edges and grain. The peers' entropy coding is slower on noise than on a photo, so this
// takes about as many bits as one.
jpeg::Image photo_like(int width, int height, int channels);

}  // namespace sylvite::bench
