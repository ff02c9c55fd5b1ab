// Beside std::sort. CUB, Boost.Compute and VQSort are in peers/.
#include <sylvite/sort.hpp>

#include "apps/bench/lists.h"

namespace sylvite::bench {
namespace {

using Set = ListBuffers::Set;

Sort sort_of(const Set& set) {
  if (set.from.size() == 1) return {set.from[0], set.to[0]};
  return {set.from[0], set.to[0], set.from[1], set.to[1]};
}

void add_all(const Device& device) {
  for (const ListWorkload& workload : sort_workloads(device)) {
    add_operator("sort", device, workload, "sylvite", sort_of);
  }
  for (const ListWorkload& workload : at_each_length(device, "u32", {SYLVITE_UINT32})) {
    add_operator("histogram", device, workload, "sylvite", [](const Set& set) {
      Histogram histogram{set.from[0], set.to[0]};
      histogram.counts.shape[0] = 256;
      return histogram;
    });
    if (device.backend == SYLVITE_OPENCL) {
      add_operator("sort", device, workload, "sylvite_no_atomics", sort_of,
                   {nullptr, 0, "sort_count"});
    }
    if (device.backend != SYLVITE_CPU) continue;
    add_on_lists("sort", device, workload, "sylvite_one_thread",
                 [](const Context& context, const Set& set) {
                   context.set_threads(1);
                   context.run(sort_of(set));
                 });
    add_on_lists("sort", device, workload, "std_sort", [](const Context& context, const Set& set) {
      const Tensor& keys = fresh_keys(context, set);
      auto* first = static_cast<std::uint32_t*>(keys.data);
      std::sort(first, first + keys.shape[0]);
    });
  }
  for (const auto& workload : at_each_length(device, "f32", {SYLVITE_FLOAT32, SYLVITE_INT64})) {
    add_operator("argsort", device, workload, "sylvite",
                 [](const Set& set) { return Argsort{set.from[0], set.to[1]}; });
  }
}

const Suite suite(add_all);

}  // namespace
}  // namespace sylvite::bench
