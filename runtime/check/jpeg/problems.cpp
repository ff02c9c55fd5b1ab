// JPEG's workloads, checked against libjpeg-turbo.
#include <algorithm>
#include <array>
#include <cstring>
#include <random>

#include "generators/jpeg/spec.h"
#include "runtime/check/jpeg/reference.h"
#include "runtime/check/problem.h"
#include "runtime/core/error.h"
#include "runtime/core/tensor.h"
#include "sylvite/jpeg.hpp"

namespace sylvite::checker {
namespace {

using jpeg::Image;
using jpeg::Sampling;

// A batch repeats this many pictures, so that the reference stays quick.
constexpr int distinct_pictures = 3;

// Slopes under noise, steep enough to saturate.
Image picture(int width, int height, int channels, int seed) {
  Image image{width, height, channels, {}};
  std::minstd_rand random(seed + 1);
  for (int y = 0; y < height; ++y) {
    for (int i = 0; i < width * channels; ++i) {
      const int slope = ((i / channels * (1 + (i % channels))) + (2 * y) + (90 * seed)) % 320;
      image.bytes.push_back(std::clamp(slope + static_cast<int>(random() % 48) - 56, 0, 255));
    }
  }
  return image;
}

// The bits of the element that stands for a level from 0 to 255.
std::uint32_t bits_of(std::uint8_t level, jpeg::Element element) {
  if (element == jpeg::Element::u8 || level == 0) return level;
  const float value = static_cast<float>(level) / 255;
  std::uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return element == jpeg::Element::f32 ? bits : (bits - (112U << 23) + 0x1000) >> 13;
}

class JpegProblem : public Problem {
 public:
  struct Workload {
    int batch = 1;
    int height = 1080;
    int width = 1920;
    int quality = 75;
    Sampling sampling = Sampling::s420;
    jpeg::Element element = jpeg::Element::u8;
    bool planar = false;
    bool regions = false;
    int threads = 0;

    void declare(SpecFields& field) {
      field("batch", batch);
      field("height", height);
      field("width", width);
      field("quality", quality);
      field("sampling", sampling, {"420", "422", "444", "grey"});
      field("element", element, {"u8", "f16", "f32"});
      field("layout", planar, {"nhwc", "nchw"});
      field("regions", regions);
      field("threads", threads);
    }

    // The first four suit the aligned variants too.
    [[nodiscard]] std::vector<Workload> awkward() const {
      std::vector<Workload> small;
      for (const auto& [rows, columns, level] : std::vector<std::array<int, 3>>{{72, 144, 75},
                                                                                {8, 16, 50},
                                                                                {280, 592, 95},
                                                                                {88, 1104, 5},
                                                                                {1, 1, 50},
                                                                                {33, 37, 100},
                                                                                {131, 533, 30}}) {
        Workload& each = small.emplace_back(*this);
        each.batch = 2;
        each.height = rows;
        each.width = columns;
        each.quality = level;
      }
      return small;
    }
  };

  JpegProblem(const Context& context, const Workload& workload) : work_(workload) {
    detail::require(std::min({work_.batch, work_.height, work_.width}) > 0,
                    "batch, height and width must be positive");
    context.set_threads(work_.threads);
    const DType type = std::array{SYLVITE_UINT8, SYLVITE_FLOAT16,
                                  SYLVITE_FLOAT32}[static_cast<int>(work_.element)];
    const Shape shape = work_.planar ? Shape{work_.batch, channels(), work_.height, work_.width}
                                     : Shape{work_.batch, work_.height, work_.width, channels()};
    inputs = outputs = {view(nullptr, type, shape)};
    if (work_.regions) inputs.push_back(view(nullptr, SYLVITE_INT32, {work_.batch, 4}));
  }

  void prepare(const Tensors& host_inputs) override {
    for (int n = 0; n < work_.batch; ++n) {
      const jpeg::Region region = region_of(n % distinct_pictures);
      if (work_.regions) detail::host_address<jpeg::Region>(host_inputs[1])[n] = region;
      char* image = image_in(host_inputs[0], n);
      if (n >= distinct_pictures) {
        std::memcpy(image, image_in(host_inputs[0], n - distinct_pictures), image_bytes());
        continue;
      }
      const Image source = picture(work_.width, work_.height, channels(), n);
      std::memcpy(image, laid_out(source).data(), image_bytes());
      expected_.push_back(
          laid_out(reference_distort(source, work_.quality, subsampling(), region)));
    }
  }

  sylvite_status call(sylvite_context* context, sylvite_call* request, const Tensors& in,
                      const Tensors& out) const override {
    JpegDistort distort{in[0], out[0], work_.quality, subsampling(),
                        work_.planar ? SYLVITE_NCHW : SYLVITE_NHWC};
    if (work_.regions) distort.regions = in[1];
    return distort(context, request);
  }

  [[nodiscard]] std::string mismatch(const Tensors& host_outputs) const override {
    for (int n = 0; n < work_.batch; ++n) {
      const char* image = image_in(host_outputs[0], n);
      const char* model = n < distinct_pictures ? expected_[n].data()
                                                : image_in(host_outputs[0], n % distinct_pictures);
      if (std::memcmp(image, model, image_bytes()) == 0) continue;
      for (std::size_t at = 0; at < image_bytes(); at += element_bytes()) {
        std::int64_t got = 0;
        std::int64_t wanted = 0;
        std::memcpy(&got, image + at, element_bytes());
        std::memcpy(&wanted, &expected_[n % distinct_pictures][at], element_bytes());
        // A level may be divided by 255, or multiplied by its reciprocal.
        if (std::abs(got - wanted) <= (work_.element == jpeg::Element::u8 ? 0 : 1)) continue;
        return detail::concat("element ", at / element_bytes(), " of image ", n,
                              " differs from libjpeg-turbo's");
      }
    }
    return "";
  }

 private:
  [[nodiscard]] int channels() const { return work_.sampling == Sampling::grey ? 1 : 3; }
  [[nodiscard]] std::size_t element_bytes() const { return sylvite_dtype_size(inputs[0].dtype); }
  [[nodiscard]] std::size_t image_bytes() const { return inputs[0].strides[0] * element_bytes(); }
  [[nodiscard]] char* image_in(const Tensor& batch, int n) const {
    return detail::host_address(batch) + (n * image_bytes());
  }
  [[nodiscard]] sylvite_subsampling subsampling() const {
    return channels() == 1 ? SYLVITE_SUBSAMPLING_444
                           : static_cast<sylvite_subsampling>(work_.sampling);
  }

  // Nearly the whole picture, from an odd corner.
  [[nodiscard]] jpeg::Region region_of(int n) const {
    const int x = work_.regions ? std::min(n + 1, work_.width - 1) : 0;
    const int y = work_.regions ? std::min(n, work_.height - 1) : 0;
    return {x, y, work_.width - x, work_.height - y};
  }

  // In the workload's element type and layout.
  [[nodiscard]] std::vector<char> laid_out(const Image& image) const {
    std::vector<char> bytes(image_bytes());
    const std::size_t size = element_bytes();
    const std::size_t pixels = image.bytes.size() / image.channels;
    for (std::size_t i = 0; i < image.bytes.size(); ++i) {
      const std::size_t place =
          work_.planar ? (i % image.channels * pixels) + (i / image.channels) : i;
      const std::uint32_t bits = bits_of(image.bytes[i], work_.element);
      std::memcpy(&bytes[place * size], &bits, size);
    }
    return bytes;
  }

  Workload work_;
  std::vector<std::vector<char>> expected_;
};

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): the generated table of operators declares it.
ProblemFactory jpeg_problems() { return factory_of<JpegProblem>(); }

}  // namespace sylvite::checker
