// The two ways to find each query's verdict, which the compaction then lists.
#pragma once

#include <algorithm>
#include <functional>

#include "runtime/core/variants.h"
#include "schedules/match/knobs.h"

namespace sylvite::detail {

using MatchKernel = Variants<match::Spec, match::Knobs>::Choice;

// Kept if best × denominator < second × numerator + slack.
struct RatioTest {
  int32_t numerator = 1, denominator = 1, slack = 1;
};

// One set of descriptors, as the call declared it.
struct DescriptorSet {
  const Tensor* descriptors;
  const Tensor* valid;  // May be null.

  // An empty set counts as one invalid row.
  [[nodiscard]] int64_t rows() const { return std::max<int64_t>(descriptors->shape[0], 1); }

  // What a kernel is given. `spare` stands in for a tensor that is absent. The kernel reads it, so
  // it must be memory that the kernel does not write.
  struct Views {
    Tensor descriptors, valid;
    int32_t has_valid, rows;
  };
  [[nodiscard]] Views views(const Tensor& spare) const {
    const auto given_rows = static_cast<int32_t>(descriptors->shape[0]);
    const bool masked = valid && given_rows > 0;
    return {given_rows > 0 ? *descriptors : restrided(spare, SYLVITE_UINT8, {{1, 0}, {1, 0}}),
            masked ? *valid : restrided(spare, SYLVITE_UINT8, {{1, 0}}), masked ? 1 : 0,
            given_rows};
  }
};

struct MatchSteps {
  MatchKernel pack, search, merge;
  DescriptorSet a, b;
  RatioTest ratio;
  bool cross_check;
};

// The scratch of a search in one direction.
struct SearchScratch {
  SearchScratch(Call& call, const match::Knobs& knobs, int64_t queries, int64_t rows)
      : padded_queries(round_up(queries, knobs.tile())),
        chunk_rows(rows_in_a_chunk(rows, padded_queries / knobs.tile(), knobs.tasks)),
        chunks(divide_up(rows, chunk_rows)),
        best(&call.scratch(SYLVITE_UINT32, {chunks, padded_queries})),
        second(&call.scratch(SYLVITE_UINT32, {chunks, padded_queries})),
        row(&call.scratch(SYLVITE_INT32, {padded_queries})),
        distance(&call.scratch(SYLVITE_INT32, {padded_queries})),
        kept(&call.scratch(SYLVITE_INT32, {padded_queries})) {}

  // Chunks keep a device busy when there are few queries.
  static int64_t rows_in_a_chunk(int64_t rows, int64_t tiles, int64_t tasks) {
    constexpr int64_t most_chunks = 256;
    const int64_t even = divide_up(rows, std::min(divide_up(tasks, tiles), most_chunks));
    return std::min(round_up(even, match::chunk_step), int64_t{1} << match::row_bits);
  }

  [[nodiscard]] int64_t padded_rows() const { return chunks * chunk_rows; }

  int64_t padded_queries, chunk_rows, chunks;
  const Tensor *best, *second;
  const Tensor *row, *distance, *kept;  // The verdicts.
};

struct Searches {
  Searches(Call& call, const MatchSteps& steps)
      : forward(call, steps.search.knobs, steps.a.rows(), steps.b.rows()),
        a_rows(forward.padded_queries),
        b_rows(forward.padded_rows()) {
    if (!steps.cross_check) return;
    reverse.emplace(call, steps.search.knobs, steps.b.rows(), steps.a.rows());
    a_rows = std::max(a_rows, reverse->padded_rows());
    b_rows = std::max(b_rows, reverse->padded_queries);
  }

  SearchScratch forward;
  std::optional<SearchScratch> reverse;
  int64_t a_rows, b_rows;  // Of the packed sets, with their padding.
};

// Each reserves the packed sets, and returns what launches the steps once the call has started.
using LaunchSteps = std::function<void()>;
LaunchSteps plan_bit_counts(Call& call, const MatchSteps& steps, const Searches& searches);
LaunchSteps plan_matrix_products(Call& call, const MatchSteps& steps, const Searches& searches);

}  // namespace sylvite::detail
