#include "sylvite/match.h"

#include <cmath>

#include "generated/match_arguments.h"
#include "runtime/core/variants.h"
#include "runtime/ops/scan/prefix_sum.h"
#include "schedules/match/knobs.h"

namespace sylvite::detail {

const Catalog& match_catalog();

namespace {

using match::Step;
using MatchVariants = Variants<match::Spec, match::Knobs>;
using Choice = MatchVariants::Choice;

constexpr int64_t max_bytes = 64;
constexpr int64_t max_rows = int64_t{1} << 24;

// Kept if best × denominator < second × numerator + slack.
struct RatioTest {
  int32_t numerator = 1, denominator = 1, slack = 1;
};

// The least fraction of two distances that is not below the ratio. In integers the test is the same
// on every back end, and 55 is not below 0.55 × 100.
RatioTest ratio_test(double ratio) {
  require(ratio > 0, "ratio is ", ratio, "; it must be above 0");
  if (std::isinf(ratio)) return {};
  RatioTest least{2, 1, 0};
  for (int32_t second = 1; ratio <= 1 && second <= 8 * max_bytes; ++second) {
    auto best = static_cast<int32_t>(ratio * second);
    if (static_cast<double>(best) / second < ratio) ++best;
    if (best * least.denominator < least.numerator * second) least = {best, second, 0};
  }
  return least;
}

// One set of descriptors.
struct Side {
  const Tensor* descriptors;
  const Tensor* valid = nullptr;
  int64_t rows;  // An empty set counts as one invalid row.
  const Tensor* packed = nullptr;

  Side(Call& call, const Tensor* given, const char* name, const Tensor* mask, const char* mask_name)
      : descriptors(&call.input(not_null(given, name), name)),
        rows(std::max<int64_t>(given->shape[0], 1)) {
    require(given->dtype == SYLVITE_UINT8 && given->rank == 2 && given->shape[1] >= 1 &&
                given->shape[1] <= max_bytes,
            name, " is ", Described{given}, "; it must be uint8 rows of 1 to 64 bytes");
    if (rows > max_rows) fail(SYLVITE_LIMIT_EXCEEDED, name, " has over ", max_rows, " rows");
    if (!mask) return;
    valid = &call.input(*mask, mask_name);
    require_form(*valid, mask_name, SYLVITE_UINT8, 1, given->shape);
  }

  // `spare` is any memory, to stand in for a tensor that is absent.
  void pack(Call& call, const Choice& kernel, const Tensor& spare) const {
    const int64_t given_rows = descriptors->shape[0];
    const bool masked = valid && given_rows > 0;
    const Tensor no_rows = restrided(spare, SYLVITE_UINT8, {{1, 0}, {1, 0}});
    call.launch(kernel, MatchPackArguments()
                            .descriptors(given_rows > 0 ? *descriptors : no_rows)
                            .valid(masked ? *valid : restrided(spare, SYLVITE_UINT8, {{1, 0}}))
                            .has_valid(masked ? 1 : 0)
                            .rows(static_cast<int32_t>(given_rows))
                            .packed(*packed));
  }
};

// The nearest rows of one side for the other's queries.
struct Search {
  const Side* queries;
  const Side* rows;
  int64_t padded_queries, chunk_rows, chunks;
  const Tensor *best, *second;
  const Tensor *row, *distance, *kept;

  // Chunks keep a device busy when there are few queries.
  static int64_t rows_in_a_chunk(int64_t rows, int64_t tiles, int64_t tasks) {
    constexpr int64_t most_chunks = 256;
    const int64_t even = divide_up(rows, std::min(divide_up(tasks, tiles), most_chunks));
    return std::min(round_up(even, match::chunk_step), int64_t{1} << match::row_bits);
  }

  Search(Call& call, const match::Knobs& knobs, const Side& from, const Side& among)
      : queries(&from),
        rows(&among),
        padded_queries(round_up(from.rows, knobs.tile())),
        chunk_rows(rows_in_a_chunk(among.rows, padded_queries / knobs.tile(), knobs.tasks)),
        chunks(divide_up(among.rows, chunk_rows)),
        best(&call.scratch(SYLVITE_UINT32, {chunks, padded_queries})),
        second(&call.scratch(SYLVITE_UINT32, {chunks, padded_queries})),
        row(&call.scratch(SYLVITE_INT32, {from.rows})),
        distance(&call.scratch(SYLVITE_INT32, {from.rows})),
        kept(&call.scratch(SYLVITE_INT32, {from.rows})) {}

  // `reverse` is the search the other way, already run, or null for no cross-check.
  void launch(Call& call, const Choice& search, const Choice& merge, const RatioTest& test,
              const Search* reverse) const {
    const auto chunk = static_cast<int32_t>(chunk_rows);
    call.launch(search, MatchSearchArguments()
                            .queries(*queries->packed)
                            .rows(*rows->packed)
                            .chunk_rows(chunk)
                            .two_nearest(0, *best)
                            .two_nearest(1, *second));
    const Tensor absent = restrided(slice(*queries->packed, 1, search.spec.terms(), 1),
                                    SYLVITE_UINT32, {dimension(*queries->packed, 0)});
    call.launch(merge, MatchMergeArguments()
                           .best(*best)
                           .second(*second)
                           .chunk_rows(chunk)
                           .query_absent(absent)
                           .numerator(test.numerator)
                           .denominator(test.denominator)
                           .slack(test.slack)
                           .reverse(reverse ? *reverse->row : absent)
                           .cross_check(reverse ? 1 : 0)
                           .verdicts(0, *row)
                           .verdicts(1, *distance)
                           .verdicts(2, *kept));
  }
};

void run(Call& call, Side a, Side b, const Tensor& matches, const Tensor& count,
         const sylvite_match_options& options) {
  const RatioTest test = ratio_test(options.ratio);
  const auto& variants = made_once([] { return MatchVariants(match_catalog()); });
  const auto choose = [&](Step step, int64_t least_words) {
    return variants.choose(call, static_cast<double>(a.rows), [&](const match::Spec& spec) {
      return spec.step == step && spec.words >= least_words ? Fit::yes() : Fit::unrelated();
    });
  };
  const Choice search = choose(Step::search, divide_up(a.descriptors->shape[1], 4));
  const Choice pack = choose(Step::pack, search.spec.words);
  require(pack.spec.words == search.spec.words, "the forced variants differ in their words");
  const Choice merge = choose(Step::merge, 0);
  const Choice compact = choose(Step::compact, 0);

  const Search forward(call, search.knobs, a, b);
  std::optional<Search> reverse;
  if (options.cross_check != 0) reverse.emplace(call, search.knobs, b, a);
  const int64_t a_rows =
      std::max(forward.padded_queries, reverse ? reverse->chunks * reverse->chunk_rows : 0);
  const int64_t b_rows =
      std::max(forward.chunks * forward.chunk_rows, reverse ? reverse->padded_queries : 0);
  a.packed = &call.scratch(SYLVITE_UINT32, {a_rows, search.spec.packed_words()});
  b.packed = &call.scratch(SYLVITE_UINT32, {b_rows, search.spec.packed_words()});
  const PrefixSum scan(call, a.rows);
  const Tensor& kept_so_far = call.scratch(SYLVITE_INT32, {a.rows});
  const Tensor& list = matches.shape[0] > 0 ? matches : call.scratch(SYLVITE_INT32, {1, 3});
  if (!call.start()) return;

  a.pack(call, pack, kept_so_far);
  b.pack(call, pack, kept_so_far);
  if (reverse) reverse->launch(call, search, merge, {}, nullptr);
  forward.launch(call, search, merge, test, reverse ? &*reverse : nullptr);
  scan.launch(*forward.kept, kept_so_far, true);
  call.launch(compact, MatchCompactArguments()
                           .row(*forward.row)
                           .distance(*forward.distance)
                           .kept(*forward.kept)
                           .kept_so_far(kept_so_far)
                           .matches(list)
                           .count(restrided(count, SYLVITE_INT32, {})));
}

}  // namespace
}  // namespace sylvite::detail

using namespace sylvite::detail;

sylvite_match_options sylvite_match_defaults() { return {0.8, 0}; }

sylvite_status sylvite_match(sylvite_context* context, const sylvite_tensor* a,
                             const sylvite_tensor* b, const sylvite_tensor* valid_a,
                             const sylvite_tensor* valid_b, const sylvite_tensor* matches,
                             const sylvite_tensor* count, const sylvite_match_options* options,
                             sylvite_call* call) {
  return run_call(context, call, [&](Call& running) {
    const Side queries(running, a, "a", valid_a, "valid_a");
    const Side rows(running, b, "b", valid_b, "valid_b");
    require(a->shape[1] == b->shape[1], "b has rows of ", b->shape[1], " bytes, but a has ",
            a->shape[1]);
    const sylvite_tensor& list = running.output(not_null(matches, "matches"), "matches");
    require_form(list, "matches", SYLVITE_INT32, 2, std::array<int64_t, 2>{a->shape[0], 3}.data());
    const sylvite_tensor& total = running.output(not_null(count, "count"), "count");
    require(total.dtype == SYLVITE_INT32 && element_count(total) == 1, "count is ",
            Described{&total}, "; it must be one int32");
    run(running, queries, rows, list, total, not_null(options, "options"));
  });
}
