// A workload is an exclusive scan of random uint32.
#include <algorithm>
#include <numeric>
#include <random>

#include "runtime/check/problem.h"
#include "runtime/core/tensor.h"
#include "sylvite/scan.hpp"

namespace sylvite::checker {
namespace {

class ScanProblem : public Problem {
 public:
  struct Workload {
    int length = 1 << 24;

    void declare(SpecFields& field) { field("length", length); }
    [[nodiscard]] static std::vector<Workload> awkward() { return {{40001}, {1}, {1000003}}; }
  };

  ScanProblem(const Context& /*context*/, const Workload& w) {
    inputs = outputs = {view(nullptr, SYLVITE_UINT32, {w.length})};
  }

  void prepare(const Tensors& in) override {
    auto* x = detail::host_address<uint32_t>(in[0]);
    expected_.resize(in[0].shape[0]);
    std::generate_n(x, expected_.size(), std::mt19937(1));
    std::exclusive_scan(x, x + expected_.size(), expected_.begin(), 0U);
  }

  sylvite_status call(sylvite_context* context, sylvite_call* request, const Tensors& in,
                      const Tensors& out) const override {
    return Scan{in[0], out[0]}(context, request);
  }

  [[nodiscard]] std::string mismatch(const Tensors& out) const override {
    const auto* y = detail::host_address<uint32_t>(out[0]);
    const auto wrong = std::mismatch(expected_.begin(), expected_.end(), y);
    if (wrong.first == expected_.end()) return "";
    return "sum " + std::to_string(wrong.second - y) + " is wrong";
  }

 private:
  std::vector<uint32_t> expected_;
};

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): the build declares it.
ProblemFactory scan_problems() { return factory_of<ScanProblem>(); }

}  // namespace sylvite::checker
