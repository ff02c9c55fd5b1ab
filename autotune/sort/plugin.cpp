// A workload sorts random keys, with their positions as values if it has any.
#include "autotune/plugin.h"

#include <random>

#include "autotune/sort/reference.h"
#include "runtime/core/tensor.h"
#include "schedules/sort/knobs.h"

namespace sylvite::tune {
namespace {

// Little-endian, so the low bytes of `bits` are the element.
void store(const Tensor& list, int64_t index, uint64_t bits) {
  const int64_t size = detail::element_size(list);
  std::memcpy(detail::host_address(list) + (index * size), &bits, size);
}

uint64_t load(const Tensor& list, int64_t index) {
  const int64_t size = detail::element_size(list);
  uint64_t bits = 0;
  std::memcpy(&bits, detail::host_address(list) + (index * size), size);
  return bits;
}

class SortProblem : public Problem {
 public:
  struct Workload {
    int length = 1 << 24;
    int words =
        1;  // Of an item: a 32-bit key; with a value; a 64-bit key and values of 4 and 8 bytes.
    sort::Step step = sort::Step::scatter;  // Two of them come with other calls than a sort.

    void declare(SpecFields& field) {
      field("length", length);
      field("words", words);
      sort::declare_step(field, step);
    }
    [[nodiscard]] std::vector<Workload> awkward() const {
      return {{1, words, step}, {20001, words, step}, {540001, words, step}};
    }
  };

  SortProblem(const Context& /*context*/, const Workload& w) : step_(w.step) {
    inputs = outputs = {view(nullptr, w.words > 2 ? SYLVITE_UINT64 : SYLVITE_UINT32, {w.length})};
    if (step_ == sort::Step::histogram) {
      outputs = {view(nullptr, SYLVITE_UINT32, {sort::digit_values})};
    } else if (step_ != sort::Step::indices && w.words > 1) {
      inputs.push_back(view(nullptr, w.words > 3 ? SYLVITE_UINT64 : SYLVITE_UINT32, {w.length}));
      outputs = inputs;
    }
  }

  void prepare(const Tensors& in) override {
    std::mt19937_64 random(1);
    reference::Bits keys(in[0].shape[0]);
    for (int64_t i = 0; i < in[0].shape[0]; ++i) {
      store(in[0], i, random());
      keys[i] = load(in[0], i);
      if (in.size() > 1) store(in[1], i, i);
    }
    if (step_ == sort::Step::histogram) {
      expected_.assign(1, reference::Bits(sort::digit_values));
      for (const uint64_t key : keys) ++expected_[0][key % sort::digit_values];
      return;
    }
    const std::vector<int64_t> order = reference::stable_order(keys, in[0].dtype, {});
    expected_.assign(in.size(), {order.begin(), order.end()});
    if (step_ == sort::Step::indices) return;
    for (uint64_t& position : expected_[0]) position = keys[position];
  }

  sylvite_status call(sylvite_context* context, sylvite_call* request, const Tensors& in,
                      const Tensors& out) const override {
    if (step_ == sort::Step::histogram) return Histogram{in[0], out[0]}(context, request);
    if (step_ == sort::Step::indices) return Argsort{in[0], out[0]}(context, request);
    if (in.size() == 1) return Sort{in[0], out[0]}(context, request);
    return Sort{in[0], out[0], in[1], out[1]}(context, request);
  }

  [[nodiscard]] std::string mismatch(const Tensors& out) const override {
    for (std::size_t k = 0; k < out.size(); ++k) {
      for (int64_t i = 0; i < out[k].shape[0]; ++i) {
        if (load(out[k], i) == expected_[k][i]) continue;
        return "element " + std::to_string(i) + " of output " + std::to_string(k) + " is wrong";
      }
    }
    return "";
  }

 private:
  sort::Step step_;
  std::vector<reference::Bits> expected_;
};

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): the build declares it.
Plugin sort_plugin() { return make_plugin<sort::Spec, sort::Knobs, SortProblem>(); }

}  // namespace sylvite::tune
