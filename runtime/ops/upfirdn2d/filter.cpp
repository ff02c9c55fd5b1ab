#include "runtime/ops/upfirdn2d/filter.h"

#include <algorithm>
#include <cmath>

#include "runtime/core/fork.h"
#include "runtime/core/real.h"

namespace sylvite::detail {
namespace {

constexpr int64_t max_filter_side = 4096;
// No fused kernel takes a larger filter, or more terms.
constexpr int max_analysed_side = 32;
constexpr int max_terms = 3;

const sylvite_filter& single_one() {
  return made_once(
      [] { return sylvite_filter{1, 1, 1, {1, 1}, true, {{{1}, {1}, 0}}, nullptr, {}, nullptr}; });
}

std::vector<float> read_taps(sylvite_context& context, const Tensor& taps) {
  check_tensor(context, taps, "taps", true);
  require(taps.dtype == SYLVITE_FLOAT32 && (taps.rank == 1 || taps.rank == 2) &&
              element_count(taps) > 0,
          "taps is ", Described{&taps}, "; it must be float32, of rank 1 or 2, and not empty");
  if (*std::max_element(taps.shape, taps.shape + taps.rank) > max_filter_side) {
    fail(SYLVITE_LIMIT_EXCEEDED, "taps has more than ", max_filter_side, " along an axis");
  }
  std::vector<float> values(element_count(taps));
  transfer(*context.queue, taps,
           sylvite_tensor_dense(values.data(), SYLVITE_CPU, taps.dtype, taps.rank, taps.shape));
  require(std::all_of(values.begin(), values.end(), [](float tap) { return std::isfinite(tap); }),
          "taps holds a value that is not finite");
  return values;
}

void analyse(sylvite_filter& filter, const std::vector<float>& values) {
  filter.taps = values;
  filter.taps.insert(filter.taps.end(), values.rbegin(), values.rend());

  // Symmetric about the centre and along each row, and so along each column too.
  filter.symmetric = std::equal(values.begin(), values.end(), values.rbegin());
  for (auto row = values.begin(); row != values.end(); row += filter.width) {
    const auto end = row + filter.width;
    filter.symmetric = filter.symmetric && std::equal(row, end, std::make_reverse_iterator(end));
  }

  if (std::max(filter.width, filter.height) > max_analysed_side) return;
  filter.terms = filter.rank == 1 ? std::vector<Term>{{values, values, 0}}
                                  : separable_terms(values, filter.width, max_terms);
}

void upload(sylvite_context& context, sylvite_filter& filter) {
  const std::size_t bytes = filter.taps.size() * sizeof(float);
  filter.device_id = context.device.id;
  filter.backend = context.device.backend;
  filter.memory = std::make_unique<DeviceMemory>(*context.queue);
  filter.device_taps = filter.memory->at_least(bytes);
  context.queue->upload_constant(filter.taps.data(), {filter.device_taps, 0}, bytes);
}

}  // namespace

OrientedFilter::OrientedFilter(const sylvite_filter* filter, bool correlate, const char* name)
    : filter_(filter ? filter : &single_one()), correlate_(correlate), name_(name) {}

bool OrientedFilter::absent() const { return filter_ == &single_one(); }

double OrientedFilter::tap_of(const std::vector<float>& taps, int index) const {
  const int size = static_cast<int>(taps.size());
  if (index < 0 || index >= size) return 0;
  return taps[correlate_ ? index : size - 1 - index];
}

double OrientedFilter::tap(int x, int y) const {
  if (x >= filter_->width || y >= filter_->height) return 0;
  const float* taps = filter_->taps.data() + (correlate_ ? 0 : filter_->taps.size() / 2);
  return filter_->rank == 1 ? double{taps[x]} * taps[y] : taps[y * filter_->width + x];
}

double OrientedFilter::column_tap(int term, int y) const {
  const auto& terms = filter_->terms;
  return term < static_cast<int>(terms.size()) ? tap_of(terms[term].column, y) : 0;
}

double OrientedFilter::row_tap(int term, int x) const {
  const auto& terms = filter_->terms;
  return term < static_cast<int>(terms.size()) ? tap_of(terms[term].row, x) : 0;
}

bool OrientedFilter::has_terms(int count, double tolerance) const {
  const int known = std::min(count, static_cast<int>(filter_->terms.size()));
  return known > 0 && filter_->terms[known - 1].residual < tolerance;
}

const Tensor& OrientedFilter::declare(Call& call) const {
  const std::array<int64_t, 2> shape{filter_->rank == 1 ? 1 : filter_->height, filter_->width};
  const bool resident = filter_->device_id == call.device().id;
  void* data = resident ? filter_->device_taps : const_cast<float*>(filter_->taps.data());
  Tensor taps = sylvite_tensor_dense(data, resident ? call.device().backend : SYLVITE_CPU,
                                     SYLVITE_FLOAT32, 2, shape.data());
  taps.byte_offset = correlate_ ? 0 : element_count(taps) * element_size(taps);
  return call.input(taps, name_);
}

}  // namespace sylvite::detail

using namespace sylvite::detail;

sylvite_status sylvite_filter_create(sylvite_context* context, const sylvite_tensor* taps,
                                     sylvite_filter** filter) {
  return guarded([&] {
    require(filter != nullptr, "filter is null");
    *filter = nullptr;
    const auto turn = take_turn(context);
    const std::vector<float> values = read_taps(*context, not_null(taps, "taps"));

    auto made = std::make_unique<sylvite_filter>();
    made->rank = taps->rank;
    made->height = static_cast<int>(taps->shape[0]);
    made->width = static_cast<int>(taps->shape[taps->rank - 1]);
    analyse(*made, values);
    if (context->device.backend != SYLVITE_CPU) upload(*context, *made);
    *filter = made.release();
  });
}

void sylvite_filter_destroy(sylvite_filter* filter) {
  if (filter && !is_lost_to_fork(filter->backend)) delete filter;
}
