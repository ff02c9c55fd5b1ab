// Beside a copy of the output. peers/concat_torch.py times torch.cat on the same workloads.
#include <numeric>
#include <sylvite/concat.hpp>

#include "apps/bench/harness.h"
#include "apps/bench/real_buffers.h"

namespace sylvite::bench {
namespace {

// Arrays of `rows` rows, side by side.
void add_workload(const Device& device, const std::string& name, DType dtype, std::int64_t rows,
                  const std::vector<std::int64_t>& widths) {
  const Shape shape{rows, std::reduce(widths.begin(), widths.end())};
  const std::size_t bytes = bytes_in(dtype, shape);
  add("concat", device, name, "sylvite", [=](auto& state, const Context& context) {
    std::vector<Array> memory;
    std::vector<Concat> calls(sets_to_defeat_cache(context.device(), 2 * bytes));
    for (Concat& call : calls) {
      call = {{}, memory.emplace_back(context.allocate(dtype, shape)), 1};
      for (const std::int64_t width : widths) {
        const auto words = static_cast<std::int64_t>(bytes_in(dtype, {rows, width}) / 4);
        const Tensor noise = memory.emplace_back(random_array(context, SYLVITE_FLOAT32, {words}));
        call.arrays.push_back(view(noise.data, dtype, {rows, width}, noise.location));
      }
    }
    add_traffic(state, calls[0].arrays);
    add_traffic(state, {calls[0].out});
    label_variants(state, context, context.explain(calls[0]));
    time_calls(state, context, [&](int i) { context.run(calls[i % calls.size()]); });
  });
  add("concat", device, name, "copy", [=](auto& state, const Context& context) {
    time_copy(state, context, static_cast<std::int64_t>(bytes));
  });
}

void add_all(const Device& device) {
  const std::int64_t large = device.is_gpu != 0 ? 1 << 25 : 1 << 22;
  add_workload(device, "two_large", SYLVITE_FLOAT32, 1, {large, large});
  add_workload(device, "two_wide", SYLVITE_FLOAT32, large / 1024, {1024, 1024});
  add_workload(device, "many_small", SYLVITE_FLOAT32, 256, std::vector<std::int64_t>(64, 64));
  add_workload(device, "rgba_u8", SYLVITE_UINT8, large, {3, 1});
  add_workload(device, "rgba_f16", SYLVITE_FLOAT16, large, {3, 1});
}

const Suite suite(add_all);

}  // namespace
}  // namespace sylvite::bench
