// The launches of generators/match/tensor_cores.h.
#include "generated/match_arguments.h"
#include "runtime/ops/match/steps.h"

namespace sylvite::detail {
namespace {

struct PackedViews {
  Tensor words, labels;
};

void pack_both(Call& call, const MatchSteps& steps, const Searches& searches,
               const Tensor& packed) {
  MatchPackBothArguments arguments;
  for (const std::size_t i : {0, 1}) {
    const DescriptorSet::Views views = (i == 0 ? steps.a : steps.b).views(*searches.forward.kept);
    arguments.descriptors(i, views.descriptors).valid(i, views.valid);
    arguments.has_valid(i, views.has_valid).rows(i, views.rows);
    arguments.padded_rows(i, static_cast<int32_t>(i == 0 ? searches.a_rows : searches.b_rows));
  }
  call.launch(steps.pack, arguments.packed(packed));
}

// `reverse` is the search the other way, already run, or null for no cross-check.
void search_by_products(Call& call, const MatchSteps& steps, const PackedViews& queries,
                        const PackedViews& rows, const SearchScratch& scratch,
                        const RatioTest& ratio, const SearchScratch* reverse) {
  call.launch(steps.search, MatchProductSearchArguments()
                                .queries(queries.words)
                                .row_words(rows.words)
                                .row_labels(rows.labels)
                                .chunk_rows(static_cast<int32_t>(scratch.chunk_rows))
                                .two_nearest(0, *scratch.best)
                                .two_nearest(1, *scratch.second));
  call.launch(steps.merge, MatchGroupMergeArguments()
                               .best(*scratch.best)
                               .second(*scratch.second)
                               .query_words(queries.words)
                               .query_labels(queries.labels)
                               .row_words(rows.words)
                               .row_labels(rows.labels)
                               .numerator(ratio.numerator)
                               .denominator(ratio.denominator)
                               .slack(ratio.slack)
                               .reverse(reverse ? *reverse->row : rows.labels)
                               .cross_check(reverse ? 1 : 0)
                               .verdicts(0, *scratch.row)
                               .verdicts(1, *scratch.distance)
                               .verdicts(2, *scratch.kept));
}

}  // namespace

LaunchSteps plan_matrix_products(Call& call, const MatchSteps& steps, const Searches& searches) {
  const int64_t words = steps.search.spec.words;
  const int64_t rows = searches.a_rows + searches.b_rows;
  const Tensor& packed = call.scratch(SYLVITE_UINT32, {rows * (words + 1)});
  return [&, words, rows] {
    const auto views = [&](int64_t first, int64_t count) -> PackedViews {
      return {restrided(slice(packed, 0, first * words, 1), SYLVITE_UINT32,
                        {{count, words}, {words, 1}}),
              slice(packed, 0, rows * words + first, count)};
    };
    const PackedViews a = views(0, searches.a_rows), b = views(searches.a_rows, searches.b_rows);
    pack_both(call, steps, searches, packed);
    const SearchScratch* reverse = searches.reverse ? &*searches.reverse : nullptr;
    if (reverse) search_by_products(call, steps, b, a, *reverse, {}, nullptr);
    search_by_products(call, steps, a, b, searches.forward, steps.ratio, reverse);
  };
}

}  // namespace sylvite::detail
