// Highway's VQSort runs on one thread and in place, so its time includes a copy of the keys.
#include <hwy/contrib/sort/vqsort.h>

#include "apps/bench/lists.h"

namespace sylvite::bench {
namespace {

template <class Key>
void add_keys(const Device& device, const char* kind) {
  for (const ListWorkload& workload : at_each_length(device, kind, {dtype_of<Key>()})) {
    add_on_lists("sort", device, workload, "vqsort", [](const Context& context, const auto& set) {
      static const hwy::Sorter sorter;
      const Tensor& keys = fresh_keys(context, set);
      sorter(static_cast<Key*>(keys.data), keys.shape[0], hwy::SortAscending());
    });
  }
}

const Suite suite([](const Device& device) {
  if (device.backend != SYLVITE_CPU) return;
  add_keys<std::uint32_t>(device, "u32");
  add_keys<std::uint64_t>(device, "u64");
});

}  // namespace
}  // namespace sylvite::bench
