#include <algorithm>
#include <string>

#include "generated/filter_each_arguments.h"

namespace sylvite::filter_each {
namespace {

void check_taps(std::int64_t taps, std::int64_t extent, Edges edges) {
  const auto has = [&] { return "f has " + std::to_string(taps) + " taps along an axis"; };
  if (taps < 1) throw Error(SYLVITE_INVALID_ARGUMENT, has());
  if (taps > max_taps) {
    throw Error(SYLVITE_LIMIT_EXCEEDED, has() + "; the limit is " + std::to_string(max_taps));
  }
  if (edges == Edges::reflect && extent > 0 && taps / 2 >= extent) {
    throw Error(SYLVITE_INVALID_ARGUMENT,
                has() + ", too many to reflect " + std::to_string(extent) + " samples of x");
  }
}

void check_span(const Tensor& tensor, const char* name) {
  if (sdk::fits_one_launch(tensor)) return;
  throw Error(SYLVITE_LIMIT_EXCEEDED, std::string(name) + " spans 2 GiB or more");
}

}  // namespace

void drive(sdk::Call& call, const FilterEachCall& given) {
  const Tensor& x = given.x;
  for (const int axis : {1, 2}) {
    check_taps(given.f.shape[axis], x.shape[axis + 1], static_cast<Edges>(given.edges));
  }
  if (*std::min_element(x.shape, x.shape + x.rank) == 0) return;
  check_span(x, "x");
  check_span(given.f, "f");
  check_span(given.y, "y");
  if (std::max(x.shape[0], x.shape[1]) > sdk::max_grid_extent) {
    throw Error(SYLVITE_LIMIT_EXCEEDED, "x has over 65,535 images or channels");
  }
  const auto type = static_cast<Element>(x.dtype - SYLVITE_FLOAT16);
  const auto taps = static_cast<double>(given.f.shape[1] * given.f.shape[2]);
  const auto kernel = call.choose(filter_each_variants(), taps, [&](const Spec& spec) {
    return spec.type == type ? sdk::Fit::yes() : sdk::Fit::unrelated();
  });
  if (!call.start()) return;
  call.launch(kernel, FilterEachTilesArguments()
                          .x(x)
                          .f(given.f)
                          .edges(given.edges)
                          .flip_filter(given.flip_filter)
                          .gain(given.gain)
                          .y(given.y));
}

}  // namespace sylvite::filter_each
