// Workloads are a leaky ReLU, or a derivative, over channels of `run` elements.
#include "runtime/check/bias_act/reference.h"
#include "runtime/check/problem.h"

namespace sylvite::checker {
namespace {

using reference::last_plane;

class BiasActProblem : public Problem {
 public:
  struct Workload {
    Element type = Element::f16;
    int order = 0;  // Of the derivative.
    int channels = 64, run = 65536;

    void declare(SpecFields& field) {
      declare_element(field, "type", type);
      field("backward", order, {"no", "yes"});
      field("order", order);
      field("channels", channels);
      field("run", run);
    }
    [[nodiscard]] std::vector<Workload> awkward() const {
      return {{type, order, 8, 1001}, {type, order, 3, 5}};
    }
  };

  BiasActProblem(const Context& /*context*/, const Workload& w) : order_(w.order) {
    if (order_ < 0 || order_ > 2) throw std::invalid_argument("order must be 0, 1 or 2");
    const DType dtype = reference::dtype_of(w.type);
    outputs = {view(nullptr, dtype, {1, w.channels, w.run})};
    inputs = {outputs[0], view(nullptr, dtype, {w.channels})};
    inputs.insert(inputs.end(), order_, outputs[0]);
  }

  void prepare(const Tensors& in) override {
    std::mt19937 random(1);
    for (const Tensor& tensor : in) reference::fill_randomly(tensor, random);
    const reference::Values bias = reference::load(in[1], 1, in[1].shape[0] - 1);
    expected_ = reference::bias_act(last_plane(in[0]), bias, 1, options_, order_);
    for (int i = 0; i < order_; ++i) expected_ = reference::times(expected_, last_plane(in[2 + i]));
  }

  sylvite_status call(sylvite_context* context, sylvite_call* request, const Tensors& in,
                      const Tensors& out) const override {
    if (order_ == 0) return BiasAct{in[0], out[0], options_, in[1]}(context, request);
    if (order_ == 1) {
      return BiasActBackward{in[0], in[2], out[0], options_, in[1]}(context, request);
    }
    return BiasActDoubleBackward{in[0], in[2], in[3], out[0], options_, in[1]}(context, request);
  }

  [[nodiscard]] std::string mismatch(const Tensors& out) const override {
    return reference::excess_error(last_plane(out[0]), expected_, out[0].dtype);
  }

 private:
  int order_;
  // A leaky ReLU's second derivative is zero.
  BiasActOptions options_{order_ < 2 ? SYLVITE_ACT_LRELU : SYLVITE_ACT_SWISH};
  reference::Values expected_;
};

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): the build declares it.
ProblemFactory bias_act_problems() { return factory_of<BiasActProblem>(); }

}  // namespace sylvite::checker
