// The whole call: the search, the ratio test and the list of matches.
#include <sylvite/match.hpp>

#include "apps/bench/harness.h"
#include "runtime/check/match/reference.h"

namespace sylvite::bench {
namespace {

void add_workload(const Device& device, int queries, int rows, int bytes,
                  bool cross_check = false) {
  const std::string name = std::to_string(queries) + "x" + std::to_string(rows) + "_" +
                           std::to_string(8 * bytes) + "_bits" +
                           (cross_check ? "_cross_check" : "");
  add("match", device, name, "sylvite", [=](auto& state, const Context& context) {
    std::mt19937 random(1);
    const auto descriptors = [&](int count) {
      const auto set = reference::clustered_descriptors(count, bytes, rows, random);
      return context.upload(view(set.bytes.data(), {count, bytes}));
    };
    const Array a = descriptors(queries);
    const Array b = descriptors(rows);
    const Array matches = context.allocate(SYLVITE_INT32, {queries, 3});
    const Array count = context.allocate(SYLVITE_INT32, {});
    Match call{a, b, matches, count};
    call.cross_check = cross_check;
    // However the distances are found, each must be compared with the best so far.
    add_cost(state, Cost::integer_operations, 1.0 * queries * rows);
    label_variants(state, context, context.explain(call));
    time_calls(state, context, [&](int) { context.run(call); });
  });
}

void add_all(const Device& device) {
  add_workload(device, 2000, 2000, 64);
  if (device.is_gpu == 0) return;
  add_workload(device, 20000, 20000, 64);
  add_workload(device, 20000, 20000, 64, true);
  add_workload(device, 20000, 20000, 32);
  add_workload(device, 135000, 20000, 64);
}

const Suite suite(add_all);

}  // namespace
}  // namespace sylvite::bench
