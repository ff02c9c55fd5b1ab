// Workloads describe scattered keypoints in a synthetic scene, or detect the scene's own.
#include <algorithm>
#include <cstring>

#include "generators/latch/spec.h"
#include "runtime/check/latch/reference.h"
#include "runtime/check/problem.h"
#include "runtime/core/tensor.h"

namespace sylvite::checker {
namespace {

using detail::host_address;

// The reference is slow, so the keypoints repeat after this many.
constexpr int distinct_points = 1000;

class LatchProblem : public Problem {
 public:
  struct Workload {
    bool detect = false;
    latch::Mode mode = latch::Mode::pyramid;
    latch::Pixel pixel = latch::Pixel::u8;
    int points = 2000, bytes = 64, height = 1080, width = 1920;
    bool mask = false, spread = false;

    void declare(SpecFields& field) {
      field("detect", detect);
      latch::declare_mode(field, mode, pixel);
      field("points", points);
      field("bytes", bytes);
      field("height", height);
      field("width", width);
      field("mask", mask);
      field("spread", spread);
    }
    [[nodiscard]] std::vector<Workload> awkward() const {
      return {{detect, mode, pixel, 131, 64, 203, 277, mask, spread},
              {detect, mode, pixel, 67, 13, 71, 97, mask, spread}};
    }
  };

  LatchProblem(const Context& /*context*/, const Workload& w) : w_(w) {
    const Tensor keypoints = view(nullptr, SYLVITE_FLOAT32, {w.points, 4});
    const DType dtype = w.pixel == latch::Pixel::u8 ? SYLVITE_UINT8 : SYLVITE_FLOAT32;
    inputs = {view(nullptr, dtype, {w.height, w.width})};
    if (w.detect) {
      if (w.mask) inputs.push_back(inputs[0]);
      outputs = {keypoints, view(nullptr, SYLVITE_INT32, {1})};
      return;
    }
    inputs.push_back(keypoints);
    outputs = {view(nullptr, SYLVITE_UINT8, {w.points, w.bytes}),
               view(nullptr, SYLVITE_UINT8, {w.points})};
  }

  void prepare(const Tensors& in) override {
    const reference::Grey image = reference::scene(w_.width, w_.height, 1);
    if (w_.pixel == latch::Pixel::u8) {
      std::copy(image.pixels.begin(), image.pixels.end(), host_address<std::uint8_t>(in[0]));
    } else {
      std::copy(image.pixels.begin(), image.pixels.end(), host_address<float>(in[0]));
    }
    if (w_.detect) {
      reference::Grey mask = reference::scene(w_.width, w_.height, 2);
      for (std::uint8_t& pixel : mask.pixels) pixel %= 3;
      if (w_.mask)
        std::copy(mask.pixels.begin(), mask.pixels.end(), host_address<std::uint8_t>(in[1]));
      keypoints_ = reference::detect(image, w_.points, 8, w_.mask ? &mask : nullptr, w_.spread);
      return;
    }
    keypoints_ = reference::scattered_keypoints(image, std::min(w_.points, distinct_points), 24, 1);
    described_ = reference::latch(image, keypoints_, mode(), default_latch_table(), w_.bytes);
    for (int i = 0; i < w_.points; ++i) {
      host_address<reference::Keypoint>(in[1])[i] = keypoints_[i % distinct_points];
    }
  }

  sylvite_status call(sylvite_context* context, sylvite_call* request, const Tensors& in,
                      const Tensors& out) const override {
    if (w_.detect) {
      const auto mask = w_.mask ? std::optional(in[1]) : std::nullopt;
      return Detect{in[0], out[0], out[1], 0, mask, w_.spread}(context, request);
    }
    return Latch{in[0], in[1], out[0], out[1], mode()}(context, request);
  }

  [[nodiscard]] std::string mismatch(const Tensors& out) const override {
    if (w_.detect) {
      const bool same = static_cast<std::size_t>(*host_address<int>(out[1])) == keypoints_.size() &&
                        std::equal(keypoints_.begin(), keypoints_.end(),
                                   host_address<reference::Keypoint>(out[0]));
      return same ? "" : "the keypoints differ";
    }
    for (std::size_t i = 0; i < static_cast<std::size_t>(w_.points); ++i) {
      const std::size_t like = i % distinct_points;
      if (host_address<std::uint8_t>(out[1])[i] != described_.valid[like] ||
          std::memcmp(host_address(out[0]) + i * w_.bytes, &described_.bytes[like * w_.bytes],
                      w_.bytes) != 0) {
        return "row " + std::to_string(i) + " differs";
      }
    }
    return "";
  }

 private:
  [[nodiscard]] sylvite_latch_mode mode() const { return static_cast<sylvite_latch_mode>(w_.mode); }

  Workload w_;
  reference::Keypoints keypoints_;
  reference::Descriptors described_;
};

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): the build declares it.
ProblemFactory latch_problems() { return factory_of<LatchProblem>(); }

}  // namespace sylvite::checker
