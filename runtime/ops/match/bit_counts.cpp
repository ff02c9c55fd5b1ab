// The launches of generators/match/decomposition.h.
#include "generated/match_arguments.h"
#include "runtime/ops/match/steps.h"

namespace sylvite::detail {
namespace {

void pack(Call& call, const MatchKernel& kernel, const DescriptorSet::Views& views,
          const Tensor& packed) {
  call.launch(kernel, MatchPackArguments()
                          .descriptors(views.descriptors)
                          .valid(views.valid)
                          .has_valid(views.has_valid)
                          .rows(views.rows)
                          .packed(packed));
}

// `reverse` is the search the other way, already run, or null for no cross-check.
void search(Call& call, const MatchSteps& steps, const Tensor& queries, const Tensor& rows,
            const SearchScratch& scratch, const RatioTest& ratio, const SearchScratch* reverse) {
  const auto chunk_rows = static_cast<int32_t>(scratch.chunk_rows);
  call.launch(steps.search, MatchSearchArguments()
                                .queries(queries)
                                .rows(rows)
                                .chunk_rows(chunk_rows)
                                .two_nearest(0, *scratch.best)
                                .two_nearest(1, *scratch.second));
  const Tensor absent = restrided(slice(queries, 1, steps.search.spec.terms(), 1), SYLVITE_UINT32,
                                  {dimension(queries, 0)});
  call.launch(steps.merge, MatchMergeArguments()
                               .best(*scratch.best)
                               .second(*scratch.second)
                               .chunk_rows(chunk_rows)
                               .query_absent(absent)
                               .numerator(ratio.numerator)
                               .denominator(ratio.denominator)
                               .slack(ratio.slack)
                               .reverse(reverse ? *reverse->row : absent)
                               .cross_check(reverse ? 1 : 0)
                               .verdicts(0, *scratch.row)
                               .verdicts(1, *scratch.distance)
                               .verdicts(2, *scratch.kept));
}

}  // namespace

LaunchSteps plan_bit_counts(Call& call, const MatchSteps& steps, const Searches& searches) {
  const int words = steps.search.spec.packed_words();
  const Tensor& a = call.scratch(SYLVITE_UINT32, {searches.a_rows, words});
  const Tensor& b = call.scratch(SYLVITE_UINT32, {searches.b_rows, words});
  return [&] {
    const Tensor& spare = *searches.forward.kept;
    pack(call, steps.pack, steps.a.views(spare), a);
    pack(call, steps.pack, steps.b.views(spare), b);
    const SearchScratch* reverse = searches.reverse ? &*searches.reverse : nullptr;
    if (reverse) search(call, steps, b, a, *reverse, {}, nullptr);
    search(call, steps, a, b, searches.forward, steps.ratio, reverse);
  };
}

}  // namespace sylvite::detail
