// Each activation, beside a copy that moves as many bytes.
#include <array>
#include <sylvite/bias_act.hpp>

#include "apps/bench/harness.h"
#include "apps/bench/real_buffers.h"

namespace sylvite::bench {
namespace {

constexpr std::array activations{"linear", "relu", "lrelu",    "tanh", "sigmoid",
                                 "elu",    "selu", "softplus", "swish"};

void add_activation(const Device& device, const std::string& workload, DType dtype,
                    const Shape& shape, int act, bool backward) {
  const std::string contender = std::string("sylvite_") + activations.at(act);
  add("bias_act", device, workload, contender, [=](auto& state, const Context& context) {
    BiasActOptions options(static_cast<sylvite_activation>(act));
    options.clamp = 256;
    const Array x = random_array(context, dtype, shape);
    const Array b = random_array(context, dtype, {shape[1]});
    const Array y = context.allocate(dtype, shape);
    const auto time = [&](const auto& call) {
      label_variants(state, context, context.explain(call));
      time_calls(state, context, [&](int) { context.run(call); });
    };
    add_traffic(state, {x, y});
    if (backward) {
      const Array dy = random_array(context, dtype, shape);
      add_traffic(state, {dy});
      time(BiasActBackward{x, dy, y, options, b});
    } else {
      time(BiasAct{x, y, options, b});
    }
  });
}

void add_all(const Device& device) {
  const Shape shape{device.is_gpu != 0 ? 8 : 1, 64, 512, 512};
  for (const auto& [name, type] : {std::pair{"f16", SYLVITE_FLOAT16}, {"f32", SYLVITE_FLOAT32}}) {
    const std::string forward = std::string("forward_") + name;
    const std::string backward = std::string("backward_") + name;
    for (int act = 0; act < static_cast<int>(activations.size()); ++act) {
      add_activation(device, forward, type, shape, act, false);
    }
    add_activation(device, backward, type, shape, SYLVITE_ACT_LRELU, true);
    const auto bytes = static_cast<std::int64_t>(bytes_in(type, shape));
    add("bias_act", device, forward, "copy",
        [=](auto& state, const Context& context) { time_copy(state, context, bytes); });
    add("bias_act", device, backward, "copy",
        [=](auto& state, const Context& context) { time_copy(state, context, bytes * 3 / 2); });
  }
}

const Suite suite(add_all);

}  // namespace
}  // namespace sylvite::bench
