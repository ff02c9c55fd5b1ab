// Workloads join arrays of `rows` rows side by side.
#include <algorithm>
#include <array>
#include <random>

#include "runtime/check/problem.h"
#include "runtime/core/tensor.h"
#include "sylvite/concat.hpp"

namespace sylvite::checker {
namespace {

class ConcatProblem : public Problem {
 public:
  struct Workload {
    int bytes = 4, arrays = 2, rows = 1024, width = 1024;
    int last_width = 0;  // 0 for `width`.
    bool by_columns = false;

    void declare(SpecFields& field) {
      field("bytes", bytes);
      field("arrays", arrays);
      field("rows", rows);
      field("width", width);
      field("last_width", last_width);
      // A spec's names: as many arrays as slots, in rows of an odd number of units.
      field("slots", arrays);
      int unit = 0;
      field("unit", unit);
      if (unit == 0) return;
      bytes = std::min(unit, 8);
      width = unit / bytes;
    }
    // The same alignments, so that the same kernel fits.
    [[nodiscard]] std::vector<Workload> awkward() const {
      const int narrow = width % 16 + 16;
      return {{bytes, arrays, 37, narrow, last_width % 16},
              {bytes, arrays, 1, narrow, last_width % 16},
              {bytes, arrays, 37, narrow, last_width % 16, true}};
    }
  };

  ConcatProblem(const Context& /*context*/, const Workload& w) {
    const std::array types{SYLVITE_UINT8, SYLVITE_UINT16, SYLVITE_UINT32, SYLVITE_UINT64};
    const auto* dtype = std::find_if(types.begin(), types.end(), [&](DType type) {
      return static_cast<int>(sylvite_dtype_size(type)) == w.bytes;
    });
    if (dtype == types.end()) throw std::invalid_argument("bytes must be 1, 2, 4 or 8");
    if (w.arrays < 1) throw std::invalid_argument("arrays must be 1 or more");
    inputs.assign(w.arrays, view(nullptr, *dtype, {w.rows, w.width}));
    if (w.last_width > 0) inputs.back() = view(nullptr, *dtype, {w.rows, w.last_width});
    outputs = {view(nullptr, *dtype, concat_shape(inputs, 1))};
    if (!w.by_columns) return;
    for (Tensor& array : inputs)
      array = detail::restrided(array, *dtype, {{w.rows, 1}, {array.shape[1], w.rows}});
  }

  void prepare(const Tensors& in) override {
    Tensor joined = outputs[0];
    expected_.resize(detail::byte_range(joined).size());
    std::minstd_rand random(1);
    for (std::uint8_t& byte : expected_) byte = random() >> 8;
    joined.data = expected_.data();
    std::int64_t start = 0;
    for (const Tensor& array : in) {
      detail::copy_elements(detail::slice(joined, 1, start, array.shape[1]), array);
      start += array.shape[1];
    }
  }

  sylvite_status call(sylvite_context* context, sylvite_call* request, const Tensors& in,
                      const Tensors& out) const override {
    return sylvite_concat(context, in.data(), in.size(), 1, out.data(), request);
  }

  [[nodiscard]] std::string mismatch(const Tensors& out) const override {
    const auto* bytes = detail::host_address<std::uint8_t>(out[0]);
    const auto wrong = std::mismatch(expected_.begin(), expected_.end(), bytes).first;
    if (wrong == expected_.end()) return "";
    return "byte " + std::to_string(wrong - expected_.begin()) + " is wrong";
  }

 private:
  std::vector<std::uint8_t> expected_;
};

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): the build declares it.
ProblemFactory concat_problems() { return factory_of<ConcatProblem>(); }

}  // namespace sylvite::checker
