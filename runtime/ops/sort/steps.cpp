#include "runtime/ops/sort/steps.h"

#include <algorithm>

namespace sylvite::detail {

const Catalog& sort_catalog();

namespace {

using sort::chunk_rows;
using sort::digit_values;
using sort::Step;

constexpr int word_bytes = 4;

SortKernel choose(Call& call, Step step, int64_t length, int words = 1) {
  const auto& variants =
      made_once([] { return Variants<sort::Spec, sort::Knobs>(sort_catalog()); });
  return variants.choose(call, static_cast<double>(length), [&](const sort::Spec& spec) {
    return spec.step == step && spec.words == words ? Fit::yes() : Fit::unrelated();
  });
}

// Kernels take the word with the digit first.
void add_words(Arguments& arguments, const WordArrays& words, int first_word) {
  const auto first = arguments.insert(arguments.end(), words.begin(), words.end());
  std::iter_swap(first, first + first_word);
}

Arguments item_arguments(const WordArrays& words, int first_word, const Tensor* count) {
  Arguments arguments;
  arguments.reserve(24);
  add_words(arguments, words, first_word);
  const bool is_signed = count && count->dtype == SYLVITE_INT32;
  arguments.insert(arguments.end(), {restrided(count ? *count : words[0], SYLVITE_INT32, {{1, 1}}),
                                     count ? 1 : 0, is_signed ? 0 : INT32_MIN});
  return arguments;
}

Arguments pass_arguments(const WordArrays& words, const Tensor* count, const SortDigit& digit,
                         int tile) {
  Arguments arguments = item_arguments(words, digit.word, count);
  arguments.insert(arguments.end(), {digit.padding, static_cast<int>(digit.kind), digit.shift,
                                     digit.mask, digit.flip, tile});
  return arguments;
}

// Every tile adds up the top level for itself, which up to here is quicker than a further launch.
bool is_top_level(int64_t rows, int64_t tiles) {
  return rows <= chunk_rows && (rows - 1) * tiles <= 8192;
}

}  // namespace

WordArrays words_of(const Tensor& list) {
  const int64_t count = element_size(list) / word_bytes;
  WordArrays words(count,
                   restrided(list, SYLVITE_UINT32, {{list.shape[0], list.strides[0] * count}}));
  if (count == 2) words[1].byte_offset += word_bytes;
  return words;
}

DigitCounts::DigitCounts(Call& call, int64_t capacity, int tile, bool skips_one_tile)
    : call_(&call), tile_(tile) {
  const int64_t tiles = std::max<int64_t>(divide_up(capacity, tile), 1);
  tile_counts_ = &call.scratch(SYLVITE_UINT32, {tiles, digit_values});
  if (tiles > 1 || !skips_one_tile) count_ = choose(call, Step::count, capacity);
  for (int64_t rows = tiles; !is_top_level(rows, tiles) && shifts_.size() < sort::max_levels;) {
    rows = divide_up(rows, chunk_rows);
    shifts_.push_back(&call.scratch(SYLVITE_UINT32, {rows, chunk_rows + 1, digit_values}));
  }
  if (!shifts_.empty()) scan_ = choose(call, Step::scan, capacity);
}

Tensor DigitCounts::counts_at(std::size_t level) const {
  if (level == 0) return *tile_counts_;
  const Tensor last_rows = slice(*shifts_[level - 1], 1, chunk_rows, 1);
  return restrided(last_rows, SYLVITE_UINT32, {dimension(last_rows, 0), dimension(last_rows, 2)});
}

void DigitCounts::launch(const SortItems& items, const SortDigit& digit) const {
  if (!count_.kernel) return;
  const WordArrays key{items.words[0], items.words[items.key_words - 1]};
  Arguments arguments = pass_arguments(key, items.count, digit, tile_);
  arguments.emplace_back(reversed(*tile_counts_, 0));
  call_->launch(count_, arguments);
  for (std::size_t level = 0; level < shifts_.size(); ++level) {
    call_->launch(scan_, {counts_at(level), *shifts_[level]});
  }
}

void DigitCounts::add_tables(Arguments& arguments) const {
  arguments.emplace_back(*tile_counts_);
  for (std::size_t level = 0; level < sort::max_levels; ++level) {
    // A level that is not there is not read.
    const Tensor& table = level < shifts_.size() ? *shifts_[level] : *tile_counts_;
    const int64_t rows = element_count(table) / digit_values;
    arguments.emplace_back(
        restrided(table, table.dtype, {{rows, digit_values}, {digit_values, 1}}));
  }
  arguments.insert(arguments.end(), {top_counts(), static_cast<int>(shifts_.size())});
}

SortPass::SortPass(Call& call, int64_t capacity, int words)
    : call_(&call),
      scatter_(choose(call, Step::scatter, capacity, words)),
      tile_(static_cast<int>(std::clamp<int64_t>(capacity, 1, scatter_.knobs.size()))),
      // A lone worker ranks by the counts.
      counts_(call, capacity, tile_, scatter_.knobs.workers > 1) {}

void SortPass::launch(const SortItems& items, const SortDigit& digit, const WordArrays& to) const {
  counts_.launch(items, digit);
  Arguments arguments = pass_arguments(items.words, items.count, digit, tile_);
  counts_.add_tables(arguments);
  add_words(arguments, to, digit.word);
  call_->launch(scatter_, arguments);
}

DigitHistogram::DigitHistogram(Call& call, int64_t length)
    : call_(&call),
      counts_(call, length, 1024 * sort::stint, false),
      add_up_(choose(call, Step::histogram, length)) {}

void DigitHistogram::launch(const Tensor& keys, const SortDigit& digit,
                            const Tensor& histogram) const {
  Tensor counts = counts_.top_counts();
  if (keys.shape[0] == 0) {
    counts.shape[0] = 0;
  } else {
    const WordArrays words = words_of(keys);
    counts_.launch({words, static_cast<int>(words.size()), nullptr}, digit);
  }
  call_->launch(add_up_, {counts, histogram});
}

IndexWriter::IndexWriter(Call& call, int64_t capacity)
    : call_(&call), kernel_(choose(call, Step::indices, capacity)) {}

void IndexWriter::launch(const Tensor& from, const Tensor& to, const Tensor* count,
                         bool numbered) const {
  const int64_t words = element_size(to) / word_bytes;
  Arguments arguments = item_arguments({words_of(from)[0]}, 0, count);
  arguments.insert(
      arguments.end(),
      {numbered ? 1 : 0,
       restrided(to, SYLVITE_UINT32, {{to.shape[0], to.strides[0] * words}, {words, 1}})});
  call_->launch(kernel_, arguments);
}

}  // namespace sylvite::detail
