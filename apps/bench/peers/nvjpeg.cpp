// A round trip through nvJPEG, one image after another. It includes the entropy coding, which
// nvJPEG cannot leave out, and its pixels differ from libjpeg-turbo's.
#include <nvjpeg.h>

#include "apps/bench/harness.h"
#include "apps/bench/operators/jpeg.h"

namespace sylvite::bench {
namespace {

void expect(nvjpegStatus_t status) {
  if (status != NVJPEG_STATUS_SUCCESS) {
    throw std::runtime_error("nvJPEG failed with status " + std::to_string(status));
  }
}

template <class Handle, class Create>
auto owned(nvjpegStatus_t (*destroy)(Handle*), const Create& create) {
  Handle* handle = nullptr;
  expect(create(&handle));
  return std::unique_ptr<Handle, decltype(destroy)>(handle, destroy);
}

void time_nvjpeg(benchmark::State& state, const Context& context, int count, int height,
                 int width) {
  const jpeg::Image photo = photo_like(width, height, 3);
  const Array input = context.upload(view(photo.bytes.data(), {height, width, 3}));
  const Array output = context.allocate(SYLVITE_UINT8, {height, width, 3});
  const auto interleaved = [&](const Tensor& pixels) {
    return nvjpegImage_t{{static_cast<unsigned char*>(pixels.data)}, {std::size_t{3} * width}};
  };
  const nvjpegImage_t source = interleaved(input);
  nvjpegImage_t result = interleaved(output);

  auto* stream = static_cast<cudaStream_t>(context.stream());
  const auto library = owned(nvjpegDestroy, nvjpegCreateSimple);
  const auto decoder = owned(nvjpegJpegStateDestroy, [&](auto* made) {
    return nvjpegJpegStateCreate(library.get(), made);
  });
  const auto encoder = owned(nvjpegEncoderStateDestroy, [&](auto* made) {
    return nvjpegEncoderStateCreate(library.get(), made, stream);
  });
  const auto settings = owned(nvjpegEncoderParamsDestroy, [&](auto* made) {
    return nvjpegEncoderParamsCreate(library.get(), made, stream);
  });
  expect(nvjpegEncoderParamsSetQuality(settings.get(), jpeg_quality, stream));
  expect(nvjpegEncoderParamsSetSamplingFactors(settings.get(), NVJPEG_CSS_420, stream));

  std::vector<unsigned char> file(photo.bytes.size());
  time_calls(state, context, [&](int) {
    for (int n = 0; n < count; ++n) {
      expect(nvjpegEncodeImage(library.get(), encoder.get(), settings.get(), &source,
                               NVJPEG_INPUT_RGBI, width, height, stream));
      std::size_t size = file.size();
      expect(
          nvjpegEncodeRetrieveBitstream(library.get(), encoder.get(), file.data(), &size, stream));
      context.synchronize();
      expect(nvjpegDecode(library.get(), decoder.get(), file.data(), size, NVJPEG_OUTPUT_RGBI,
                          &result, stream));
    }
  });
}

const Suite suite([](const Device& device) {
  if (std::string(device.id) != "cuda:0") return;  // nvJPEG runs on the thread's current device.
  add("jpeg", device, "64x1080x1920", "nvjpeg",
      [](auto& state, const Context& context) { time_nvjpeg(state, context, 64, 1080, 1920); });
  add("jpeg", device, "256x224x224", "nvjpeg",
      [](auto& state, const Context& context) { time_nvjpeg(state, context, 256, 224, 224); });
});

}  // namespace
}  // namespace sylvite::bench
