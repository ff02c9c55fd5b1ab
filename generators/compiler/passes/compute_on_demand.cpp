#include <algorithm>
#include <cstdint>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include "generators/compiler/halide_ir.h"
#include "generators/compiler/passes.h"

namespace sylvite {
namespace {

using namespace ir;

// Straight-line code as a list, in which each step knows those that it reads.
class Steps : public IRGraphVisitor {
 public:
  struct Step {
    Stmt code;  // A store, or a let without its body.
    std::vector<std::size_t> sources;
    bool reads_argument = false;
  };
  std::vector<Step> list;
  std::vector<Stmt> frees;

  void add(const Stmt& code) {
    if (const auto* block = code.as<Block>()) {
      add(block->first);
      add(block->rest);
    } else if (const auto* stage = code.as<ProducerConsumer>()) {
      add(stage->body);
    } else if (const auto* let = code.as<LetStmt>()) {
      add_step(code, let->value, {{let->name, 0}});
      add(let->body);
    } else if (const auto* store = code.as<Store>()) {
      const std::vector<Place> written = places(store->name, store->index);
      require(!written.empty(), store->name + " is written at a run-time index");
      add_step(code, store->value, written);
    } else if (code.as<Free>()) {
      frees.push_back(code);
    } else {
      require(is_no_op(code), "only straight-line code can be put in order of demand");
    }
  }

 protected:
  using IRGraphVisitor::visit;
  // A subexpression that two steps share is a source of both, so it is visited each time.
  void include(const Expr& expr) override { expr.accept(this); }

  void visit(const Variable* variable) override { read({variable->name, 0}); }
  void visit(const Load* load) override {
    IRGraphVisitor::visit(load);
    list.back().reads_argument |= is_argument(load);
    const std::vector<Place> loaded = places(load->name, load->index);
    if (loaded.empty()) read_anywhere_.insert(load->name);
    require(!loaded.empty() || written_arrays_.count(load->name) == 0,
            load->name + " is read at a run-time index");
    for (const Place& place : loaded) read(place);
  }

 private:
  using Place = std::pair<std::string, int64_t>;

  // None if the index is not a constant. An index into registers always is one.
  static std::vector<Place> places(const std::string& array, const Expr& index) {
    const auto* ramp = index.as<Ramp>();
    const auto first = as_const_int(ramp ? ramp->base : index);
    const auto stride = ramp ? as_const_int(ramp->stride) : 0;
    std::vector<Place> found;
    for (int lane = 0; first && stride && lane < index.type().lanes(); ++lane) {
      found.emplace_back(array, *first + lane * *stride);
    }
    return found;
  }

  void read(const Place& place) {
    const auto writer = writers_.find(place);
    if (writer != writers_.end()) {
      list.back().sources.push_back(writer->second);
    } else {
      read_first_.insert(place);
    }
  }

  void add_step(const Stmt& code, const Expr& value, const std::vector<Place>& written) {
    list.push_back({code, {}});
    include(value);
    for (const Place& place : written) {
      require(writers_.emplace(place, list.size() - 1).second,
              place.first + " is written twice, so its order matters");
      require(read_first_.count(place) == 0 && read_anywhere_.count(place.first) == 0,
              place.first + " is read before it is written, so its order matters");
      written_arrays_.insert(place.first);
    }
  }

  std::map<Place, std::size_t> writers_;
  std::set<Place> read_first_;  // Those that were read with no writer so far.
  std::set<std::string> written_arrays_, read_anywhere_;
};

class ComputeOnDemand : public IRMutator {
 public:
  explicit ComputeOnDemand(std::string func) : func_(std::move(func)) {}
  int matches = 0;

 protected:
  using IRMutator::visit;

  Stmt visit(const ProducerConsumer* stage) override {
    if (stage->name != func_ || !stage->is_producer) return IRMutator::visit(stage);
    Steps steps;
    steps.add(stage->body);

    // A step is due with the first result that needs it. Loads from memory are slow, and go first.
    std::vector<std::size_t> order(steps.list.size());
    std::iota(order.begin(), order.end(), 0);
    std::vector<std::size_t> due(order.size(), SIZE_MAX);
    for (std::size_t i = order.size(); i-- > 0;) {
      if (due[i] == SIZE_MAX) due[i] = i;
      if (steps.list[i].reads_argument) due[i] = 0;
      for (const std::size_t source : steps.list[i].sources) {
        due[source] = std::min(due[source], due[i]);
      }
    }
    std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return due[a] < due[b]; });
    if (!std::is_sorted(order.begin(), order.end())) ++matches;

    Stmt body = steps.frees.empty() ? Evaluate::make(0) : Block::make(steps.frees);
    for (auto i = order.rbegin(); i != order.rend(); ++i) {
      const Stmt& code = steps.list[*i].code;
      const auto* let = code.as<LetStmt>();
      body = let ? LetStmt::make(let->name, let->value, body) : Block::make(code, body);
    }
    return ProducerConsumer::make_produce(stage->name, body);
  }

 private:
  std::string func_;
};

}  // namespace

Pass compute_on_demand(const Halide::Func& func) {
  return pass_of<ComputeOnDemand>("compute_on_demand(" + func.name() + ")", Phase::order,
                                  func.name());
}

}  // namespace sylvite
