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
    // Of an item: a 32-bit key; with a value; a 64-bit key and a value of 4 bytes, or of 8.
    int words = 1;
    sort::Step step = sort::Step::scatter;  // Two of them come with other calls than a sort.

    void declare(SpecFields& field) {
      field("length", length);
      field("words", words);
      sort::declare_step(field, step);
    }
    [[nodiscard]] std::vector<Workload> awkward() const {
      return {{1, words, step}, {20001, words, step}, {1100001, words, step}};
    }
  };

  SortProblem(const Context& /*context*/, const Workload& w)
      : step_(w.step), length_(w.length), key_mask_(w.words > 2 ? UINT64_MAX : UINT32_MAX) {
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
    if (step_ == sort::Step::indices) return Argsort{in[0], out[0]}(context, request);
    if (in.size() == 1) return Sort{in[0], out[0]}(context, request);
    return Sort{in[0], out[0], in[1], out[1]}(context, request);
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
      const std::pair item(has_keys ? keys[i] : key_at(position), position);
      const bool belongs = position < static_cast<uint64_t>(length_) &&
                           (!has_positions || item.first == key_at(position));
      if (!belongs || (i > 0 && item <= previous)) return "item " + std::to_string(i) + " is wrong";
      previous = item;
      checksum += scrambled(item.first);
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
  uint64_t checksum_ = 0;
};

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): the build declares it.
ProblemFactory sort_problems() { return factory_of<SortProblem>(); }

}  // namespace sylvite::checker
