// Workloads match `queries` descriptors against `rows`, with the ratio test.
#include "generators/match/spec.h"
#include "runtime/check/match/reference.h"
#include "runtime/check/problem.h"
#include "runtime/core/tensor.h"
#include "sylvite/match.hpp"

namespace sylvite::checker {
namespace {

using detail::host_address;

class MatchProblem : public Problem {
 public:
  struct Workload {
    int queries = 2000, rows = 2000, bytes = 64;
    bool cross_check = false;
    match::Step step = match::Step::search;  // The kernel that is being checked.

    void declare(SpecFields& field) {
      field("queries", queries);
      field("rows", rows);
      field("bytes", bytes);
      field("cross_check", cross_check);
      // A spec's names.
      field("step", step, {"pack", "search", "merge", "compact"});
      int words = 0;
      field("words", words);
      if (words != 0) bytes = 4 * words;
    }
    // The rows are cut into at most 256 chunks, and the search takes a chunk through shared memory
    // 64 rows at a time. So its loop repeats only beyond 16,384 rows, and the merge's beyond 512.
    [[nodiscard]] std::vector<Workload> awkward() const {
      return {{1, step == match::Step::search ? 16500 : 600, bytes, false},
              {259, 301, bytes, true},
              {3, 5, bytes, false},
              {70, 41, 29, false}};
    }
  };

  MatchProblem(const Context& /*context*/, const Workload& w) : workload_(w) {
    inputs = {view(nullptr, SYLVITE_UINT8, {w.queries, w.bytes}),
              view(nullptr, SYLVITE_UINT8, {w.rows, w.bytes})};
    outputs = {view(nullptr, SYLVITE_INT32, {w.queries, 3}), view(nullptr, SYLVITE_INT32, {1})};
  }

  void prepare(const Tensors& in) override {
    const auto& [queries, rows, bytes, cross_check, step] = workload_;
    std::mt19937 random(1);
    const auto a = reference::clustered_descriptors(queries, bytes, rows + 1, random);
    const auto b = reference::clustered_descriptors(rows, bytes, rows + 1, random);
    std::copy(a.bytes.begin(), a.bytes.end(), host_address<std::uint8_t>(in[0]));
    std::copy(b.bytes.begin(), b.bytes.end(), host_address<std::uint8_t>(in[1]));
    expected_ = reference::matches(a, b, Match{}.ratio, cross_check, checked_queries());
  }

  sylvite_status call(sylvite_context* context, sylvite_call* request, const Tensors& in,
                      const Tensors& out) const override {
    Match match{in[0], in[1], out[0], out[1]};
    match.cross_check = workload_.cross_check;
    return match(context, request);
  }

  [[nodiscard]] std::string mismatch(const Tensors& out) const override {
    const int* list = host_address<int>(out[0]);
    std::int64_t count = 0;
    std::int64_t checked = 0;
    for (; count < workload_.queries && list[3 * count] >= 0; ++count) {
      checked += list[3 * count] < checked_queries() ? 1 : 0;
    }
    if (count != *host_address<int>(out[1])) return "the count is not the list's length";
    const bool equal = std::equal(expected_.begin(), expected_.end(), list, list + 3 * checked);
    return equal ? "" : "the matches differ from the reference's";
  }

 private:
  // Plain loops are slow, so large workloads are checked in part.
  [[nodiscard]] int checked_queries() const { return (1 << 20) / (workload_.rows + 1) + 1; }

  Workload workload_;
  std::vector<int> expected_;
};

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): the build declares it.
ProblemFactory match_problems() { return factory_of<MatchProblem>(); }

}  // namespace sylvite::checker
