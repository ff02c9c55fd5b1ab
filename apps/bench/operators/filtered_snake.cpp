// The six stages of BigVGAN v2 at 24 kHz, for ten seconds of sound, beside a copy.
#include <sylvite/filtered_snake.hpp>

#include "apps/bench/harness.h"
#include "apps/bench/real_buffers.h"

namespace sylvite::bench {
namespace {

struct SnakeBuffers {
  Array x, y, dy, dx;
};

void time_snake(benchmark::State& state, const Context& context, DType dtype, const Shape& shape,
                bool training) {
  const Array alpha = random_array(context, SYLVITE_FLOAT32, {shape[1]});
  const Array beta = random_array(context, SYLVITE_FLOAT32, {shape[1]});
  const Array dalpha = context.allocate(SYLVITE_FLOAT32, {shape[1]});
  const Array dbeta = context.allocate(SYLVITE_FLOAT32, {shape[1]});
  const SnakeParameters parameters{alpha, beta.tensor(), true};
  std::vector<SnakeBuffers> sets;
  const int count = sets_to_defeat_cache(context.device(), 2 * bytes_in(dtype, shape));
  sets.reserve(count);
  for (int i = 0; i < count; ++i) {
    sets.push_back({random_array(context, dtype, shape), context.allocate(dtype, shape),
                    random_array(context, dtype, shape), context.allocate(dtype, shape)});
  }
  add_traffic(state, {sets[0].x, sets[0].y});
  if (training) add_traffic(state, {sets[0].x, sets[0].dy, sets[0].dx});
  label_variants(state, context, context.explain(FilteredSnake{sets[0].x, sets[0].y, parameters}));
  time_calls(state, context, [&](int i) {
    const auto& [x, y, dy, dx] = sets[i % sets.size()];
    context.run(FilteredSnake{x, y, parameters});
    if (training) context.run(FilteredSnakeBackward{dy, x, parameters, dx, dalpha, dbeta.tensor()});
  });
}

void add_snakes(const Device& device) {
  const std::vector<Shape> stages{{1, 768, 3752}, {1, 384, 15008}, {1, 192, 30016},
                                  {1, 96, 60032}, {1, 48, 120064}, {1, 24, 240128}};
  for (const auto& [name, type] : {std::pair{"f32", SYLVITE_FLOAT32}, {"bf16", SYLVITE_BFLOAT16}}) {
    for (std::size_t stage = 0; stage < stages.size(); ++stage) {
      const Shape& shape = stages[stage];
      const std::string workload = "stage" + std::to_string(stage) + '_' + name;
      const DType dtype = type;
      for (const bool training : {false, true}) {
        add("filtered_snake", device, workload + (training ? "_training" : ""), "sylvite",
            [=](auto& state, const Context& context) {
              time_snake(state, context, dtype, shape, training);
            });
      }
      const auto bytes = static_cast<std::int64_t>(bytes_in(type, shape));
      add("filtered_snake", device, workload, "copy",
          [=](auto& state, const Context& context) { time_copy(state, context, bytes); });
    }
  }
}

const Suite suite(add_snakes);

}  // namespace
}  // namespace sylvite::bench
