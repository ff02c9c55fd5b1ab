#include "generators/primitives/block_scan.h"

#include <stdexcept>

#include "generators/primitives/placement.h"

namespace sylvite {

using namespace Halide;

Func running_sum(const std::string& name, int count,
                 const std::function<Expr(Expr, Expr, Expr)>& term) {
  const Var k("k"), worker("worker"), tile("tile");
  const RDom step(0, count, name + "_step");
  Func sum(name);
  sum(k, worker, tile) = Expr(0U);
  sum(step + 1, worker, tile) = sum(step, worker, tile) + term(step, worker, tile);
  return sum;
}

BlockScan::BlockScan(const std::string& name, int workers,
                     const std::function<Expr(Expr, Expr)>& value)
    : workers_(workers),
      values_(name + "_values"),
      segment_totals_(name + "_segment_totals"),
      earlier_(name + "_earlier"),
      sums_(name + "_sums") {
  if (workers <= 0 || workers % segment_length != 0) {
    throw std::invalid_argument("a block scan needs a multiple of 16 workers");
  }
  const Var place("place"), segment("segment"), tile("tile");
  const int segments = workers / segment_length;
  values_(place, segment, tile) = value(segment * segment_length + place, tile);
  const auto value_at = [&](Expr k, Expr in_segment, Expr t) -> Expr {
    return values_(k, clamp(in_segment, 0, segments - 1), t);
  };
  Expr total = Expr(0U);
  for (int k = 0; k < segment_length; ++k) total += value_at(k, segment, tile);
  segment_totals_(segment, tile) = select(segment < 0, 0, total);

  const RDom back(1, segments, name + "_back");
  earlier_(segment, tile) += segment_totals_(segment - back, tile);
  within_segment_ = running_sum(name + "_within_segment", segment_length - 1, value_at);
  sums_(place, segment, tile) = earlier_(segment, tile) + within_segment_(place, segment, tile);
}

Expr BlockScan::before(const Expr& worker, const Expr& tile) const {
  return sums_(worker % segment_length, worker / segment_length, tile);
}

void BlockScan::schedule_in_block(const LoopLevel& block, int threads) {
  const Var place = values_.args()[0];
  const Var segment = values_.args()[1];
  // One word of padding starts each segment in another bank of shared memory.
  constexpr int padded = segment_length + 1;
  in_shared(values_, block).bound_storage(place, padded).fuse(place, segment, place);
  if (threads > 0 && threads < workers_) {
    stripe(values_, place, threads);
  } else {
    values_.gpu_threads(place);
  }
  in_shared(segment_totals_, block).gpu_threads(segment);
  in_shared(sums_, block).bound_storage(place, padded).unroll(place).gpu_threads(segment);
  in_registers(earlier_, {sums_, segment});
  in_registers(within_segment_, {sums_, segment});
}

void BlockScan::hoist_storage(const LoopLevel& outside) {
  for (Func small : {segment_totals_, sums_}) small.hoist_storage(outside);
}

void BlockScan::schedule_in_task(const LoopLevel& task) {
  for (Func stage : {segment_totals_, earlier_, within_segment_, sums_}) {
    stage.compute_at(task).store_in(MemoryType::Stack);
  }
}

}  // namespace sylvite
