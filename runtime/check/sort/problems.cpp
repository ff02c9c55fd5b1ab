// A workload sorts scrambled keys, with their positions as values if it has any. A key follows from
// its position, so one pass over a result checks it, far sooner than a reference sort would.
#include <utility>

#include "generators/sort/spec.h"
#include "runtime/check/problem.h"
#include "runtime/core/tensor.h"
#include "sylvite/sort.hpp"

namespace sylvite::checker {
namespace {

// A dense list of uint32 or uint64 on the host.
class List {
 public:
  explicit List(const Tensor& tensor)
      : data_(detail::host_address(tensor)), wide_(tensor.dtype == SYLVITE_UINT64) {}

  uint64_t operator[](int64_t i) const { return wide_ ? as<uint64_t>()[i] : as<uint32_t>()[i]; }
  void set(int64_t i, uint64_t value) const {
    if (wide_) {
      as<uint64_t>()[i] = value;
    } else {
      as<uint32_t>()[i] = value;
    }
  }

 private:
  template <class T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(data_);
  }

  void* data_;
  bool wide_;
};

uint64_t scrambled(uint64_t bits) {
  for (int round = 0; round < 2; ++round) bits = (bits ^ (bits >> 29)) * 0x9e3779b97f4a7c15;
  return bits ^ (bits >> 32);
}

class SortProblem : public Problem {
 public:
  struct Workload {
    int length = 1 << 24;
    // An item's 32-bit words. 1: a key. 2: a key and a value. 3 and 4: a 64-bit key, and a value of
    // 4 or 8 bytes.
    int words = 1;
    sort::Step step = sort::Step::scatter;  // `indices` and `histogram` have calls of their own.
    bool one_pass = false;                  // Whether to order by the lowest digit alone.

    void declare(SpecFields& field) {
      field("length", length);
      field("words", words);
      sort::declare_step(field, step);
    }
    // The scatter's loop over other tiles' counts repeats from 10 tiles on, and the scan kernel
    // runs from 33. One pass is enough to show both, and a simulator has time for it.
    [[nodiscard]] std::vector<Workload> awkward() const {
      return {{35001, words, step, true},
              {150001, words, step, true},
              {1, words, step},
              {20001, words, step},
              {1100001, words, step}};
    }
  };

  SortProblem(const Context& /*context*/, const Workload& w)
      : step_(w.step), length_(w.length), key_mask_(w.words > 2 ? UINT64_MAX : UINT32_MAX) {
    if (w.one_pass) {
      options_.high_bit = sort::digit_bits;
      ordered_bits_ = sort::digit_values - 1;
    }
    inputs = outputs = {view(nullptr, w.words > 2 ? SYLVITE_UINT64 : SYLVITE_UINT32, {w.length})};
    if (step_ == sort::Step::histogram) {
      outputs = {view(nullptr, SYLVITE_UINT32, {sort::digit_values})};
    } else if (step_ != sort::Step::indices && w.words > 1) {
      inputs.push_back(view(nullptr, w.words > 3 ? SYLVITE_UINT64 : SYLVITE_UINT32, {w.length}));
      outputs = inputs;
    }
  }

  void prepare(const Tensors& in) override {
    const List keys(in[0]), values(in.back());
    checksum_ = 0;
    for (int64_t i = 0; i < length_; ++i) {
      values.set(i, i);
      keys.set(i, key_at(i));
      checksum_ += scrambled(key_at(i));
    }
  }

  sylvite_status call(sylvite_context* context, sylvite_call* request, const Tensors& in,
                      const Tensors& out) const override {
    if (step_ == sort::Step::histogram) return Histogram{in[0], out[0]}(context, request);
    if (step_ == sort::Step::indices) return Argsort{in[0], out[0], options_}(context, request);
    if (in.size() == 1)
      return Sort{in[0], out[0], std::nullopt, std::nullopt, options_}(context, request);
    return Sort{in[0], out[0], in[1], out[1], options_}(context, request);
  }

  [[nodiscard]] std::string mismatch(const Tensors& out) const override {
    if (step_ == sort::Step::histogram) return wrong_count(List(out[0]));
    const bool has_keys = step_ != sort::Step::indices;
    const bool has_positions = !has_keys || out.size() > 1;
    const List keys(out[0]), positions(out.back());
    std::pair<uint64_t, uint64_t> previous;
    uint64_t checksum = 0;
    for (int64_t i = 0; i < length_; ++i) {
      const uint64_t position = has_positions ? positions[i] : i;
      const uint64_t key = has_keys ? keys[i] : key_at(position);
      const std::pair item(key & ordered_bits_, position);
      const bool belongs =
          position < static_cast<uint64_t>(length_) && (!has_positions || key == key_at(position));
      if (!belongs || (i > 0 && item <= previous)) return "item " + std::to_string(i) + " is wrong";
      previous = item;
      checksum += scrambled(key);
    }
    return checksum == checksum_ ? "" : "the keys are not those that went in";
  }

 private:
  // Every 16th key comes twice, which shows whether the sort is stable.
  [[nodiscard]] uint64_t key_at(uint64_t position) const {
    return scrambled(position % 16 == 9 ? position - 9 : position) & key_mask_;
  }

  [[nodiscard]] std::string wrong_count(const List& counts) const {
    std::vector<uint64_t> expected(sort::digit_values);
    for (int64_t i = 0; i < length_; ++i) ++expected[key_at(i) % sort::digit_values];
    for (int digit = 0; digit < sort::digit_values; ++digit) {
      if (counts[digit] != expected[digit]) return "count " + std::to_string(digit) + " is wrong";
    }
    return "";
  }

  sort::Step step_;
  int64_t length_;
  uint64_t key_mask_;
  SortOptions options_;
  uint64_t ordered_bits_ = UINT64_MAX;
  uint64_t checksum_ = 0;
};

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): the build declares it.
ProblemFactory sort_problems() { return factory_of<SortProblem>(); }

}  // namespace sylvite::checker
