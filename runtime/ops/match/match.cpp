#include "sylvite/match.h"

#include <cmath>

#include "generated/match_arguments.h"
#include "runtime/ops/match/steps.h"
#include "runtime/ops/scan/prefix_sum.h"

namespace sylvite::detail {

namespace {

using match::Step;

constexpr int64_t max_bytes = 64;
constexpr int64_t max_rows = int64_t{1} << 24;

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

DescriptorSet declared(Call& call, const Tensor* given, const char* name, const Tensor* mask,
                       const char* mask_name) {
  DescriptorSet set{&call.input(not_null(given, name), name), nullptr};
  require(given->dtype == SYLVITE_UINT8 && given->rank == 2 && given->shape[1] >= 1 &&
              given->shape[1] <= max_bytes,
          name, " is ", Described{given}, "; it must be uint8 rows of 1 to 64 bytes");
  if (set.rows() > max_rows) fail(SYLVITE_LIMIT_EXCEEDED, name, " has over ", max_rows, " rows");
  if (!mask) return set;
  set.valid = &call.input(*mask, mask_name);
  require_form(*set.valid, mask_name, SYLVITE_UINT8, 1, given->shape);
  return set;
}

// The first three steps must come from one decomposition, so forcing one of them decides for all.
bool takes_tensor_cores(Call& call, const DescriptorSet& a, const DescriptorSet& b) {
  if (call.forces_any("match_pack") || call.forces_any("match_search") ||
      call.forces_any("match_merge")) {
    return false;
  }
  // A CPU has only the portable form, which is there to be tested.
  if (!has_tensor_cores(call.device()) && !call.forces_any("match_mma_")) return false;
  // A candidate has the row within the whole set, and not within a chunk.
  const bool fits = std::max(a.rows(), b.rows()) <= (int64_t{1} << match::row_bits) / 2;
  if (!fits) call.note("not on tensor cores: a set has over 2^20 rows");
  return fits;
}

void run(Call& call, const DescriptorSet& a, const DescriptorSet& b, const Tensor& matches,
         const Tensor& count, const sylvite_match_options& options) {
  const RatioTest ratio = ratio_test(options.ratio);
  call.note_workload("match", "queries:", a.rows(), ",rows:", b.rows(),
                     ",bytes:", a.descriptors->shape[1],
                     ",cross_check:", options.cross_check != 0 ? "yes" : "no");
  const bool on_tensor_cores = takes_tensor_cores(call, a, b);
  const auto choose = [&](Step step, int64_t least_words) {
    return match_variants().choose(
        call, static_cast<double>(a.rows()), [&](const match::Spec& spec) {
          const bool belongs = step == Step::compact || spec.tensor_cores == on_tensor_cores;
          return belongs && spec.step == step && spec.words >= least_words ? Fit::yes()
                                                                           : Fit::unrelated();
        });
  };
  const MatchKernel search = choose(Step::search, divide_up(a.descriptors->shape[1], 4));
  const int words = search.spec.words;
  const MatchSteps steps{choose(Step::pack, words),
                         search,
                         choose(Step::merge, on_tensor_cores ? words : 0),
                         a,
                         b,
                         ratio,
                         options.cross_check != 0};
  require(steps.pack.spec.words == words && (!on_tensor_cores || steps.merge.spec.words == words),
          "the forced variants differ in their words");
  const MatchKernel compact = choose(Step::compact, 0);

  const Searches searches(call, steps);
  const LaunchSteps launch_steps =
      (on_tensor_cores ? plan_matrix_products : plan_bit_counts)(call, steps, searches);
  const PrefixSum scan(call, a.rows());
  const Tensor& kept_so_far = call.scratch(SYLVITE_INT32, {a.rows()});
  const Tensor& list = matches.shape[0] > 0 ? matches : call.scratch(SYLVITE_INT32, {1, 3});
  if (!call.start()) return;

  launch_steps();
  const auto unpadded = [&](const Tensor* verdicts) { return slice(*verdicts, 0, 0, a.rows()); };
  const Tensor kept = unpadded(searches.forward.kept);
  scan.launch(kept, kept_so_far, true);
  call.launch(compact, MatchCompactArguments()
                           .row(unpadded(searches.forward.row))
                           .distance(unpadded(searches.forward.distance))
                           .kept(kept)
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
    const DescriptorSet queries = declared(running, a, "a", valid_a, "valid_a");
    const DescriptorSet rows = declared(running, b, "b", valid_b, "valid_b");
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
