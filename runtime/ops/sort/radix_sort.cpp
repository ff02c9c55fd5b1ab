#include "runtime/ops/sort/radix_sort.h"

#include <algorithm>

namespace sylvite::detail {
namespace {

// If these words are the fields of a dense array of records, lays them out in the same memory as
// one dense array each, which a pass writes much faster.
bool separate_fields(WordArrays::iterator begin, WordArrays::iterator end) {
  const int64_t fields = end - begin;
  if (fields < 2) return false;
  const Tensor lowest = *std::min_element(begin, end, [](const Tensor& a, const Tensor& b) {
    return byte_distance(a, b).value_or(0) > 0;
  });
  const bool are_fields = std::all_of(begin, end, [&](const Tensor& word) {
    const int64_t place = byte_distance(lowest, word).value_or(-1);
    return word.strides[0] == fields && place >= 0 && place < fields * element_size(word);
  });
  if (!are_fields) return false;
  const int64_t length = lowest.shape[0];
  const Tensor all = restrided(lowest, lowest.dtype, {{fields * length, 1}});
  for (int64_t i = 0; i < fields; ++i) begin[i] = slice(all, 0, i * length, length);
  return true;
}

}  // namespace

RadixSort::RadixSort(Call& call, int64_t capacity, const SortOrder& order, int value_bytes)
    : order_(order),
      key_words_(order.key_bits() / 32),
      pass_(call, capacity, key_words_ + (value_bytes / 4)),
      spare_(key_words_ + (value_bytes / 4)) {
  for (const Tensor*& word : spare_) word = &call.scratch(SYLVITE_UINT32, {capacity});
}

void RadixSort::launch(const SortArray& keys, const std::optional<SortArray>& values,
                       const Tensor* count) const {
  if (keys.from.shape[0] == 0) return;
  const auto words_in = [&](Tensor SortArray::* side) {
    WordArrays words = words_of(keys.*side);
    if (values) {
      for (const Tensor& word : words_of(*values.*side)) words.push_back(word);
    }
    return words;
  };
  const WordArrays result = words_in(&SortArray::to);
  WordArrays spare;
  for (const Tensor* word : spare_) spare.push_back(*word);
  // Until the last pass the output's memory may be laid out in any way, if all of it is ours.
  WordArrays interim = result;
  if (!count && !separate_fields(interim.begin(), interim.end())) {
    separate_fields(interim.begin(), interim.begin() + key_words_);
    separate_fields(interim.begin() + key_words_, interim.end());
  }

  // In place, the first pass cannot write to the output, so the number of passes must be even.
  const bool in_place =
      same_elements(keys.from, keys.to) || (values && same_elements(values->from, values->to));
  int passes = static_cast<int>(divide_up(std::max(order_.bits(), 1), sort::digit_bits));
  if (in_place) passes += passes % 2;

  SortItems items{words_in(&SortArray::from), key_words_, count};
  for (const SortDigit& digit : digits_of(order_, passes)) {
    const WordArrays& home = --passes == 0 ? result : interim;
    const WordArrays& to = passes % 2 == 0 ? home : spare;
    pass_.launch(items, digit, to);
    items.words = to;
  }
}

}  // namespace sylvite::detail
