// Small calls of every operator, from its test problems.
#pragma once

#include <algorithm>
#include <list>

#include "runtime/check/build_info.h"
#include "runtime/core/tensor.h"

namespace sylvite::test {

struct Sample {
  std::string name;
  std::unique_ptr<checker::Problem> problem;

  [[nodiscard]] std::int64_t bytes() const {
    std::int64_t total = 0;
    for (const Tensor& input : problem->inputs) total += detail::byte_range(input).size();
    return total;
  }
};

// The smallest awkward size of up to `count` workloads of each operator, spread over its list.
inline std::vector<Sample> samples(const Context& context, std::size_t count) {
  std::vector<Sample> all;
  for (const checker::BuiltOperator& op : checker::operators()) {
    const std::size_t step = (op.workloads.size() + count - 1) / count;
    for (std::size_t i = 0; i < op.workloads.size(); i += step) {
      std::vector<Sample> sizes;
      for (auto& problem : op.problems.awkward(context, op.workloads[i].call)) {
        sizes.push_back({op.name + " " + op.workloads[i].name, std::move(problem)});
      }
      all.push_back(std::move(*std::min_element(
          sizes.begin(), sizes.end(), [](auto& a, auto& b) { return a.bytes() < b.bytes(); })));
    }
  }
  return all;
}

// A problem's tensors in host memory, with the inputs filled.
class OnHost {
 public:
  explicit OnHost(checker::Problem& problem)
      : inputs(placed(problem.inputs)), outputs(placed(problem.outputs)), problem_(&problem) {
    problem.prepare(inputs);
  }

  void run(const Context& context) const {
    sylvite_call request{};
    check(problem_->call(context.get(), &request, inputs, outputs));
  }
  [[nodiscard]] std::string mismatch() const { return problem_->mismatch(outputs); }

 private:
  checker::Tensors placed(checker::Tensors tensors) {
    for (Tensor& tensor : tensors) {
      tensor.data = memory_.emplace_back(detail::byte_range(tensor).size()).data();
    }
    return tensors;
  }
  std::list<std::vector<char>> memory_;

 public:
  const checker::Tensors inputs, outputs;

 private:
  const checker::Problem* problem_;
};

}  // namespace sylvite::test
