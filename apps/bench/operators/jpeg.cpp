#include "apps/bench/operators/jpeg.h"

#include <cmath>
#include <cstring>
#include <random>

#include "apps/bench/harness.h"
#include "sylvite/jpeg.hpp"

namespace sylvite::bench {

jpeg::Image photo_like(int width, int height, int channels) {
  jpeg::Image image{width, height, channels, {}};
  std::minstd_rand random(1);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const int patch = 40 * (((x / 37) + (y / 23)) % 3);
      const auto grain = static_cast<int>(random() % 12);
      for (int c = 0; c < channels; ++c) {
        const float wave = std::sin(static_cast<float>((x * (c + 1)) + (2 * y)) / 90);
        image.bytes.push_back(60 + patch + grain + static_cast<int>(55 * wave));
      }
    }
  }
  return image;
}

namespace {

struct Workload {
  const char* name;
  int count, height, width;
  DType dtype = SYLVITE_UINT8;  // Or float32.
  sylvite_layout layout = SYLVITE_NHWC;
  sylvite_subsampling subsampling = SYLVITE_SUBSAMPLING_420;
  int channels = 3;
  bool regions = false;

  [[nodiscard]] Shape shape() const {
    return layout == SYLVITE_NHWC ? Shape{count, height, width, channels}
                                  : Shape{count, channels, height, width};
  }
  [[nodiscard]] std::int64_t image_bytes() const {
    return static_cast<std::int64_t>(sylvite_dtype_size(dtype)) * height * width * channels;
  }
  // Nearly the whole frame, starting at an odd address.
  [[nodiscard]] jpeg::Region region() const {
    return regions ? jpeg::Region{1, 1, width - 2, height - 2} : jpeg::Region{0, 0, width, height};
  }

  [[nodiscard]] std::vector<std::uint8_t> stored(const jpeg::Image& image) const {
    std::vector<std::uint8_t> bytes(image_bytes());
    const std::size_t pixels = image.bytes.size() / channels;
    for (std::size_t i = 0; i < image.bytes.size(); ++i) {
      const std::size_t at =
          layout == SYLVITE_NHWC ? i : ((i % channels) * pixels) + (i / channels);
      const float unit = static_cast<float>(image.bytes[i]) / 255;
      if (dtype == SYLVITE_UINT8) bytes[at] = image.bytes[i];
      if (dtype == SYLVITE_FLOAT32) std::memcpy(&bytes[4 * at], &unit, 4);
    }
    return bytes;
  }

  [[nodiscard]] Tensor image_of(const Tensor& batch, int index) const {
    Tensor bytes = view(batch.data, SYLVITE_UINT8, {image_bytes()}, batch.location);
    bytes.byte_offset = index * image_bytes();
    return bytes;
  }
};

void time_sylvite(benchmark::State& state, const Context& context, const Workload& w) {
  const jpeg::Image photo = photo_like(w.width, w.height, w.channels);
  const std::vector<std::uint8_t> input = w.stored(photo);
  const Array on_device = context.upload(view(input.data(), {w.image_bytes()}));
  const std::vector<jpeg::Region> all_regions(w.count, w.region());
  const Array regions = context.upload(view(all_regions.data(), SYLVITE_INT32, {w.count, 4}));

  std::vector<Array> memory;
  std::vector<JpegDistort> calls;
  for (int set = sets_to_defeat_cache(context.device(), 2 * w.image_bytes() * w.count); set > 0;
       --set) {
    const Tensor images = memory.emplace_back(context.allocate(w.dtype, w.shape()));
    const Tensor output = memory.emplace_back(context.allocate(w.dtype, w.shape()));
    for (int n = 0; n < w.count; ++n) context.copy(on_device, w.image_of(images, n));
    calls.push_back({images, output, jpeg_quality, w.subsampling, w.layout});
    if (w.regions) calls.back().regions = regions;
  }

  context.run(calls[0]);
  std::vector<std::uint8_t> last(w.image_bytes());
  context.copy(w.image_of(calls[0].output, w.count - 1), view(last.data(), {w.image_bytes()}));
  if (last != w.stored(jpeg::reference_distort(photo, jpeg_quality, w.subsampling, w.region()))) {
    throw std::runtime_error("the output differs from libjpeg-turbo's");
  }
  add_traffic(state, {calls[0].images, calls[0].output});
  label_variants(state, context, context.explain(calls[0]));
  state.counters["workspace"] = static_cast<double>(context.workspace_size(calls[0]));
  time_calls(state, context, [&](int i) { context.run(calls[i % calls.size()]); });
}

void time_libjpeg_turbo(benchmark::State& state, const Context& context, const Workload& w) {
  const int sets = sets_to_defeat_cache(context.device(), 2 * w.image_bytes());
  const std::vector<jpeg::Image> images(sets, photo_like(w.width, w.height, w.channels));
  std::vector<jpeg::Image> results = images;
  jpeg::TurboRoundTrip codec;
  time_calls(state, context, [&](int i) {
    codec.run(images[i % sets], jpeg_quality, w.subsampling, w.region(), results[i % sets]);
  });
}

void time_one_call(benchmark::State& state, const Context& context) {
  const std::vector<std::uint8_t> pixels = photo_like(16, 16, 3).bytes;
  const Array image = context.upload(view(pixels.data(), {16, 16, 3}));
  const Array output = context.allocate(SYLVITE_UINT8, {16, 16, 3});
  const JpegDistort call{image, output, jpeg_quality};
  time_host(state, context, [&] { context.run(call); });
}

void add_gpu_benchmarks(const Device& device) {
  constexpr auto u8 = SYLVITE_UINT8;
  constexpr auto s420 = SYLVITE_SUBSAMPLING_420;
  const std::vector<Workload> workloads{
      {"64x1080x1920", 64, 1080, 1920},
      {"64x1080x1920-regions", 64, 1080, 1920, u8, SYLVITE_NHWC, s420, 3, true},
      {"64x1079x1919-regions", 64, 1079, 1919, u8, SYLVITE_NHWC, s420, 3, true},
      {"256x224x224", 256, 224, 224},
      {"64x1080x1920-422", 64, 1080, 1920, u8, SYLVITE_NHWC, SYLVITE_SUBSAMPLING_422},
      {"64x1080x1920-444", 64, 1080, 1920, u8, SYLVITE_NHWC, SYLVITE_SUBSAMPLING_444},
      {"64x1080x1920-grey", 64, 1080, 1920, u8, SYLVITE_NHWC, s420, 1},
      {"64x1080x1920-planar", 64, 1080, 1920, u8, SYLVITE_NCHW},
      {"64x1080x1920-planar-float32", 64, 1080, 1920, SYLVITE_FLOAT32, SYLVITE_NCHW},
      {"256x224x224-planar-float32", 256, 224, 224, SYLVITE_FLOAT32, SYLVITE_NCHW},
      {"256x299x299-planar-float32", 256, 299, 299, SYLVITE_FLOAT32, SYLVITE_NCHW}};
  for (const Workload& w : workloads) {
    add("jpeg", device, w.name, "sylvite",
        [w](auto& state, const Context& context) { time_sylvite(state, context, w); });
    add("jpeg", device, w.name, "copy", [w](auto& state, const Context& context) {
      time_copy(state, context, w.image_bytes() * w.count);
    });
  }
  add("jpeg", device, "16x16", "host-time", time_one_call);
}

void add_cpu_benchmarks(const Device& device) {
  const Workload w{"1080x1920", 1, 1080, 1920};
  for (const int threads : {1, 0}) {
    add("jpeg", device, w.name, threads == 1 ? "sylvite-1-thread" : "sylvite",
        [w, threads](auto& state, const Context& context) {
          context.set_threads(threads);
          time_sylvite(state, context, w);
        });
  }
  add("jpeg", device, w.name, "libjpeg-turbo",
      [w](auto& state, const Context& context) { time_libjpeg_turbo(state, context, w); });
  add("jpeg", device, w.name, "copy",
      [w](auto& state, const Context& context) { time_copy(state, context, w.image_bytes()); });
}

const Suite suite([](const Device& device) {
  if (device.is_gpu != 0) add_gpu_benchmarks(device);
  if (device.backend == SYLVITE_CPU) add_cpu_benchmarks(device);
});

}  // namespace
}  // namespace sylvite::bench
