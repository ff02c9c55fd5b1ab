#include "runtime/ops/scan/prefix_sum.h"

#include "generated/scan_arguments.h"
#include "sylvite/scan.h"

namespace sylvite::detail {

PrefixSum::PrefixSum(Call& call, int64_t length) : call_(&call) {
  const auto choose = [&](scan::Step step) {
    return scan_variants().choose(call, static_cast<double>(length), [&](const scan::Spec& spec) {
      return spec.step == step ? Fit::yes() : Fit::unrelated();
    });
  };
  tiles_ = choose(scan::Step::tiles);
  const int64_t tile = tiles_.knobs.size();
  if (length > tile) reduce_ = choose(scan::Step::reduce);
  for (int64_t left = length; left > tile;) {
    left = divide_up(left, tile);
    sums_.push_back(&call.scratch(SYLVITE_UINT32, {left}));
  }
}

void PrefixSum::launch(const Tensor& x, const Tensor& y, bool inclusive) const {
  if (x.shape[0] > 0) launch_level(0, x, y, inclusive);
}

void PrefixSum::launch_level(std::size_t level, const Tensor& x, const Tensor& y,
                             bool inclusive) const {
  const int tile = tiles_.knobs.size();
  const int64_t tiles = divide_up(x.shape[0], tile);
  Tensor bases = restrided(x, x.dtype, {{1, 1}});  // A single tile reads none.
  if (tiles > 1) {
    bases = slice(*sums_.at(level), 0, 0, tiles);
    call_->launch(reduce_, ScanArguments().input(x).tile_size(tile).output(reversed(bases, 0)));
    launch_level(level + 1, bases, bases, false);
  }
  call_->launch(tiles_,
                ScanArguments().input(x).bases(bases).inclusive(inclusive ? 1 : 0).output(y));
}

}  // namespace sylvite::detail

using namespace sylvite::detail;

sylvite_status sylvite_scan(sylvite_context* context, const sylvite_tensor* x,
                            const sylvite_tensor* y, int inclusive, sylvite_call* call) {
  return run_call(context, call, [&](Call& running) {
    const sylvite_tensor& from = running.input(not_null(x, "x"), "x");
    const sylvite_tensor& to = running.output_over(from, not_null(y, "y"), "y");
    require_list(from, "x");
    require(from.dtype == SYLVITE_UINT32 || from.dtype == SYLVITE_INT32, "x is ", Described{&from},
            "; it must be int32 or uint32");
    require_form(to, "y", from.dtype, 1, from.shape);
    require_list(to, "y");
    running.note_workload("scan", "length:", from.shape[0]);
    const PrefixSum sum(running, from.shape[0]);
    if (running.start()) sum.launch(from, to, inclusive != 0);
  });
}
