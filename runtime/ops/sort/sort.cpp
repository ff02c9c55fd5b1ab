#include "sylvite/sort.h"

#include "runtime/ops/sort/radix_sort.h"

namespace sylvite::detail {
namespace {

bool is_integer(DType type) { return type >= SYLVITE_UINT32 && type <= SYLVITE_INT64; }

const Tensor& list_input(Call& call, const Tensor* tensor, const char* name) {
  const Tensor& list = call.input(not_null(tensor, name), name);
  require_list(list, name);
  require(element_size(list) >= 4, name, " is ", Described{&list},
          "; its elements must have 32 or 64 bits");
  return list;
}

const Tensor& sorted_output(Call& call, const Tensor& list, const Tensor* tensor,
                            const char* name) {
  const Tensor& sorted = call.output_over(list, not_null(tensor, name), name);
  require_form(sorted, name, list.dtype, 1, list.shape);
  require_list(sorted, name);
  return sorted;
}

const Tensor* count_input(Call& call, const Tensor* tensor) {
  if (!tensor) return nullptr;
  const Tensor& count = call.input(*tensor, "count");
  require(element_count(count) == 1 && is_integer(count.dtype) && element_size(count) == 4,
          "count is ", Described{&count}, "; it must be one int32 or uint32");
  call.preserve_outputs();
  return &count;
}

void check_bits(const SortOrder& order) {
  require(
      0 <= order.low_bit && order.low_bit <= order.end_bit() && order.end_bit() <= order.key_bits(),
      "bits are ", order.low_bit, " to ", order.end_bit(), "; they must be in order, within 0 to ",
      order.key_bits());
}

SortOrder order_of(const Tensor& keys, const sylvite_sort_options* given) {
  const sylvite_sort_options options = given ? *given : sylvite_sort_defaults();
  const SortOrder order{keys.dtype, options.descending != 0, options.low_bit, options.high_bit};
  check_bits(order);
  require(order.bits() == order.key_bits() || keys.dtype == SYLVITE_UINT32 ||
              keys.dtype == SYLVITE_UINT64,
          "a range of bits needs unsigned keys, and keys is ", Described{&keys});
  return order;
}

}  // namespace
}  // namespace sylvite::detail

using namespace sylvite::detail;

sylvite_sort_options sylvite_sort_defaults() { return {0, 0, -1}; }

sylvite_status sylvite_sort(sylvite_context* context, const sylvite_tensor* keys,
                            const sylvite_tensor* values, const sylvite_tensor* count,
                            const sylvite_tensor* sorted_keys, const sylvite_tensor* sorted_values,
                            const sylvite_sort_options* options, sylvite_call* call) {
  return run_call(context, call, [&](Call& running) {
    const sylvite_tensor& keys_from = list_input(running, keys, "keys");
    const sylvite_tensor& keys_to = sorted_output(running, keys_from, sorted_keys, "sorted_keys");
    const sylvite_tensor* values_from = nullptr;
    const sylvite_tensor* values_to = nullptr;
    if (values || sorted_values) {
      values_from = &list_input(running, values, "values");
      require_form(*values_from, "values", values->dtype, 1, keys->shape);
      values_to = &sorted_output(running, *values_from, sorted_values, "sorted_values");
    }
    const sylvite_tensor* length = count_input(running, count);
    const int64_t item_bytes = element_size(*keys) + (values ? element_size(*values) : 0);
    running.note_workload("sort", "length:", keys->shape[0], ",words:", item_bytes / 4);
    const RadixSort sort(running, keys->shape[0], order_of(*keys, options),
                         values ? static_cast<int>(element_size(*values)) : 0);
    if (!running.start()) return;
    sort.launch({keys_from, keys_to},
                values ? std::optional(SortArray{*values_from, *values_to}) : std::nullopt, length);
  });
}

sylvite_status sylvite_argsort(sylvite_context* context, const sylvite_tensor* keys,
                               const sylvite_tensor* count, const sylvite_tensor* indices,
                               const sylvite_sort_options* options, sylvite_call* call) {
  return run_call(context, call, [&](Call& running) {
    const sylvite_tensor& from = list_input(running, keys, "keys");
    const sylvite_tensor& to = running.output(not_null(indices, "indices"), "indices");
    require(is_integer(to.dtype), "indices is ", Described{&to},
            "; it must hold integers of 32 or 64 bits");
    require_form(to, "indices", to.dtype, 1, from.shape);
    require_list(to, "indices");
    const sylvite_tensor* length = count_input(running, count);

    // Indices are sorted as 32 bits, and widened at the end.
    const int64_t capacity = from.shape[0];
    const bool wide = element_size(to) == 8;
    running.note_workload("sort", "length:", capacity,
                          ",step:indices,words:", element_size(from) / 4 + 1);
    const RadixSort sort(running, capacity, order_of(from, options), 4);
    const IndexWriter writer(running, capacity);
    const sylvite_tensor& sorted_keys = running.scratch(from.dtype, {capacity});
    const sylvite_tensor& order = wide ? running.scratch(SYLVITE_UINT32, {capacity}) : to;
    if (!running.start() || capacity == 0) return;
    writer.number(order, length);
    sort.launch({from, sorted_keys}, SortArray{order, order}, length);
    if (wide) writer.widen(order, to, length);
  });
}

sylvite_status sylvite_histogram(sylvite_context* context, const sylvite_tensor* keys, int low_bit,
                                 int high_bit, const sylvite_tensor* counts, sylvite_call* call) {
  return run_call(context, call, [&](Call& running) {
    const sylvite_tensor& from = list_input(running, keys, "keys");
    require(is_integer(from.dtype), "keys is ", Described{&from}, "; it must hold integers");
    const SortOrder raw_bits{element_size(from) == 4 ? SYLVITE_UINT32 : SYLVITE_UINT64, false,
                             low_bit, high_bit};
    check_bits(raw_bits);
    require(raw_bits.bits() <= sylvite::sort::digit_bits, "bits are ", low_bit, " to ",
            raw_bits.end_bit(), "; a digit has at most 8");
    const sylvite_tensor& to = running.output(not_null(counts, "counts"), "counts");
    const int64_t bins = 1 << raw_bits.bits();
    require_form(to, "counts", to.dtype == SYLVITE_INT32 ? SYLVITE_INT32 : SYLVITE_UINT32, 1,
                 &bins);
    running.note_workload("sort", "length:", from.shape[0], ",step:histogram");
    const DigitHistogram histogram(running, from.shape[0]);
    if (running.start()) histogram.launch(from, digits_of(raw_bits, 1)[0], to);
  });
}
