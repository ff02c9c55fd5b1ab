#include "runtime/ops/sort/steps.h"

#include <algorithm>

#include "generated/sort_arguments.h"

namespace sylvite::detail {

namespace {

using sort::chunk_rows;
using sort::digit_values;
using sort::Step;

constexpr int word_bytes = 4;

SortKernel choose(Call& call, Step step, int64_t length, int words = 1) {
  return sort_variants().choose(call, static_cast<double>(length), [&](const sort::Spec& spec) {
    return spec.step == step && spec.words == words ? Fit::yes() : Fit::unrelated();
  });
}

// Kernels take the word that has the digit first, so it changes places with word 0.
std::size_t place_of(std::size_t word, std::size_t digit_word) {
  if (word == digit_word) return 0;
  return word == 0 ? digit_word : word;
}

void set_items(SortArguments& arguments, const WordArrays& words, int digit_word,
               const Tensor* count) {
  for (std::size_t i = 0; i < words.size(); ++i) arguments.word(place_of(i, digit_word), words[i]);
  const bool is_signed = count && count->dtype == SYLVITE_INT32;
  arguments.count(restrided(count ? *count : words[0], SYLVITE_INT32, {{1, 1}}))
      .has_count(count ? 1 : 0)
      .least_count(is_signed ? 0 : INT32_MIN);
}

void set_digit(SortArguments& arguments, const SortDigit& digit) {
  arguments.padding(digit.padding).kind(static_cast<int>(digit.kind));
  arguments.first_bit(digit.shift).digit_mask(digit.mask).digit_flip(digit.flip);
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
  SortArguments arguments;
  set_items(arguments, key, digit.word, items.count);
  set_digit(arguments, digit);
  call_->launch(count_, arguments.tile_size(tile_).output(0, reversed(*tile_counts_, 0)));
  for (std::size_t level = 0; level < shifts_.size(); ++level) {
    call_->launch(scan_, SortArguments().counts(counts_at(level)).output(0, *shifts_[level]));
  }
}

void DigitCounts::set_tables(SortArguments& arguments) const {
  arguments.tile_counts(*tile_counts_);
  for (std::size_t level = 0; level < sort::max_levels; ++level) {
    // A level that is not there is not read.
    const Tensor& table = level < shifts_.size() ? *shifts_[level] : *tile_counts_;
    const int64_t rows = element_count(table) / digit_values;
    arguments.shifts(level,
                     restrided(table, table.dtype, {{rows, digit_values}, {digit_values, 1}}));
  }
  arguments.counts(top_counts()).levels(static_cast<int>(shifts_.size()));
}

SortPass::SortPass(Call& call, int64_t capacity, int words)
    : call_(&call),
      scatter_(choose(call, Step::scatter, capacity, words)),
      tile_(static_cast<int>(std::clamp<int64_t>(capacity, 1, scatter_.knobs.size()))),
      // A lone worker ranks by the counts.
      counts_(call, capacity, tile_, scatter_.knobs.workers > 1) {}

void SortPass::launch(const SortItems& items, const SortDigit& digit, const WordArrays& to) const {
  counts_.launch(items, digit);
  SortArguments arguments;
  set_items(arguments, items.words, digit.word, items.count);
  set_digit(arguments, digit);
  counts_.set_tables(arguments);
  for (std::size_t i = 0; i < to.size(); ++i) arguments.output(place_of(i, digit.word), to[i]);
  call_->launch(scatter_, arguments.tile_size(tile_));
}

DigitHistogram::DigitHistogram(Call& call, int64_t length)
    : call_(&call),
      counts_(call, length, 1024 * sort::keys_in_flight, false),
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
  call_->launch(add_up_, SortArguments().counts(counts).output(0, histogram));
}

IndexWriter::IndexWriter(Call& call, int64_t capacity)
    : call_(&call), kernel_(choose(call, Step::indices, capacity)) {}

void IndexWriter::launch(const Tensor& from, const Tensor& to, const Tensor* count,
                         bool numbered) const {
  const int64_t words = element_size(to) / word_bytes;
  const Tensor rows =
      restrided(to, SYLVITE_UINT32, {{to.shape[0], to.strides[0] * words}, {words, 1}});
  SortArguments arguments;
  set_items(arguments, {words_of(from)[0]}, 0, count);
  call_->launch(kernel_, arguments.numbered(numbered ? 1 : 0).output(0, rows));
}

}  // namespace sylvite::detail
