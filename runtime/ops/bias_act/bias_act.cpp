#include "sylvite/bias_act.h"

#include <cmath>
#include <limits>

#include "generated/bias_act_arguments.h"
#include "runtime/core/divisor.h"
#include "runtime/core/elementwise.h"
#include "runtime/core/real.h"

namespace sylvite::detail {

namespace {

using bias_act::Curve;
using bias_act::Layout;
using bias_act::Spec;
using bias_act::strided_rank;
using Options = sylvite_bias_act_options;

// The tensors of a launch, all of one shape: the broadcast bias, the input, the factors, the
// output.
using Operands = std::vector<Tensor>;

struct Activation {
  Curve curve;
  double alpha;
  double scale = 1;
};

Activation activation_of(const Options& options) {
  require(std::isfinite(options.alpha), "alpha is ", options.alpha, "; it must be finite");
  require(std::isfinite(options.gain), "gain is ", options.gain, "; it must be finite");
  require(options.clamp >= 0, "clamp is ", options.clamp, "; it must be 0 or more");
  const std::array<Activation, 9> by_act{{{Curve::leaky, 1},
                                          {Curve::leaky, 0},
                                          {Curve::leaky, options.alpha},
                                          {Curve::tanh, 0},
                                          {Curve::sigmoid, 0},
                                          {Curve::elu, 1},
                                          {Curve::elu, 1.6732632423543772, 1.0507009873554805},
                                          {Curve::softplus, 0},
                                          {Curve::swish, 0}}};
  require(static_cast<unsigned>(options.act) < by_act.size(), "act is unknown");
  return by_act[options.act];
}

// A result that was clamped equals the clamp, rounded to its type: it is above this.
double below_rounded(double clamp, Element type) {
  if (clamp == 0) return -1;
  int exponent = 0;
  const double fraction = std::frexp(clamp, &exponent);
  const double unit = rounding_of(type);
  return std::ldexp(std::nearbyint(fraction / unit) * unit * (1 - unit), exponent);
}

// Where there is no bias, the kernel ignores an element of its input.
Tensor broadcast_bias(const Tensor* bias, const Tensor& input, int dim) {
  Tensor wide = input;
  std::fill(wide.strides, wide.strides + wide.rank, 0);
  if (!bias) return wide;
  wide.data = bias->data;
  wide.byte_offset = bias->byte_offset;
  wide.strides[dim] = bias->strides[0];
  return wide;
}

bool is_flat(const Operands& piece, const Spec& spec) {
  return std::all_of(piece.begin() + 1, piece.end(), [&](const Tensor& tensor) {
    int64_t size = 1;
    for (int d = tensor.rank - 1; d >= 0; size *= tensor.shape[d--]) {
      if (tensor.shape[d] > 1 && tensor.strides[d] != size) return false;
    }
    return size % spec.lanes() == 0 && misalignment(tensor, bias_act::vector_bytes) == 0;
  });
}

void set_tensors(BiasActArguments& arguments, const Operands& piece, const Spec& spec) {
  const Tensor& bias = piece.front();
  const bool flat = spec.layout == Layout::flat;
  const auto viewed = [&](const Tensor& t) {
    return flat ? restrided(t, SYLVITE_UINT32, {{element_count(t) * element_size(t) / 4, 1}}) : t;
  };
  int along = bias.rank - 1;
  int64_t run = 1;
  while (along >= 0 && bias.strides[along] == 0) run *= bias.shape[along--];
  const Dimension channels = along < 0 ? Dimension{1, 0} : dimension(bias, along);

  arguments.input(viewed(piece[1])).output(viewed(piece.back()));
  for (int i = 0; i < spec.order; ++i) arguments.factor(i, viewed(piece[2 + i]));
  arguments.bias(flat ? restrided(bias, bias.dtype, {channels}) : bias);
  if (!flat) return;
  const Divisor by_run(run), by_channels(channels.extent);
  arguments.run(by_run.value).run_multiplier(by_run.multiplier).run_shift(by_run.shift);
  arguments.channels(by_channels.value)
      .channels_multiplier(by_channels.multiplier)
      .channels_shift(by_channels.shift);
}

struct Named {
  const Tensor* tensor;
  const char* name;
};

// `tensors` are the input, one factor for each order of derivative, and the output.
void run(Call& call, std::initializer_list<Named> tensors, const Tensor* b, const Options& options,
         const Activation& activation) {
  std::vector<const Tensor*> seen;
  for (const auto& [tensor, name] : tensors) {
    const Tensor& given = not_null(tensor, name);
    seen.push_back(seen.size() + 1 < tensors.size() ? &call.input(given, name)
                                                    : &call.output(given, name));
    require_form(given, name, seen[0]->dtype, seen[0]->rank, seen[0]->shape);
  }
  const Tensor& input = *seen[0];
  const Element type = element_of(input, tensors.begin()->name);
  if (b) {
    b = &call.input(*b, "b");
    require(options.dim >= 0 && options.dim < input.rank, "dim is ", options.dim,
            ", but x has rank ", input.rank);
    require_form(*b, "b", input.dtype, 1, &input.shape[options.dim]);
  }
  if (element_count(input) == 0) return;
  int64_t run = 1;
  for (int d = b ? options.dim + 1 : 0; d < input.rank; ++d) run *= input.shape[d];
  call.note_workload("bias_act", "type:", word_for(type), ",order:", seen.size() - 2,
                     ",channels:", element_count(input) / run, ",run:", run);

  const auto operands = [&] {
    Operands all{broadcast_bias(b, input, options.dim)};
    for (const Tensor* tensor : seen) all.push_back(*tensor);
    return collapsed(all, strided_rank);
  };
  const auto choice = bias_act_variants().choose(
      call, static_cast<double>(element_count(input)), [&](const Spec& spec) {
        if (spec.type != type || spec.order + 2U != seen.size()) return Fit::unrelated();
        if (spec.layout == Layout::strided) return Fit::yes();
        // The whole comes first, so that a plan never walks through millions of pieces.
        const Operands whole = operands();
        bool flat = is_flat(whole, spec) && element_count(input) < int64_t{1} << 38;
        if (flat) {
          for_each_piece(whole, strided_rank,
                         [&](const Operands& piece) { flat = flat && is_flat(piece, spec); });
        }
        return flat ? Fit::yes() : Fit::no("the tensors are not alike runs of aligned vectors");
      });
  if (!call.start()) return;

  const bool from_output = activation.curve == Curve::leaky_output;
  BiasActArguments arguments;
  arguments.has_bias(b ? 1 : 0)
      .curve(static_cast<int32_t>(activation.curve))
      .alpha(activation.alpha)
      .gain(options.gain * activation.scale)
      .limit(from_output ? below_rounded(options.clamp, type) : options.clamp);
  for_each_piece(operands(), strided_rank, [&](const Operands& piece) {
    set_tensors(arguments, piece, choice.spec);
    call.launch(choice, arguments);
  });
}

sylvite_status run_from_input(sylvite_context* context, std::initializer_list<Named> tensors,
                              const Tensor* b, const Options* options, sylvite_call* call) {
  return run_call(context, call, [&](Call& running) {
    const Activation activation = activation_of(not_null(options, "options"));
    run(running, tensors, b, *options, activation);
  });
}

}  // namespace
}  // namespace sylvite::detail

using namespace sylvite::detail;

sylvite_bias_act_options sylvite_bias_act_defaults(sylvite_activation act) {
  const bool halves =
      act == SYLVITE_ACT_RELU || act == SYLVITE_ACT_LRELU || act == SYLVITE_ACT_SWISH;
  return {act, 1, act == SYLVITE_ACT_LRELU ? 0.2 : 0.0, halves ? std::sqrt(2.0) : 1.0,
          std::numeric_limits<double>::infinity()};
}

sylvite_status sylvite_bias_act(sylvite_context* context, const sylvite_tensor* x,
                                const sylvite_tensor* b, const sylvite_tensor* y,
                                const Options* options, sylvite_call* call) {
  return run_from_input(context, {{x, "x"}, {y, "y"}}, b, options, call);
}

sylvite_status sylvite_bias_act_backward(sylvite_context* context, const sylvite_tensor* x,
                                         const sylvite_tensor* b, const sylvite_tensor* dy,
                                         const sylvite_tensor* dx, const Options* options,
                                         sylvite_call* call) {
  return run_from_input(context, {{x, "x"}, {dy, "dy"}, {dx, "dx"}}, b, options, call);
}

sylvite_status sylvite_bias_act_backward_from_output(sylvite_context* context,
                                                     const sylvite_tensor* y,
                                                     const sylvite_tensor* dy,
                                                     const sylvite_tensor* dx,
                                                     const Options* options, sylvite_call* call) {
  return run_call(context, call, [&](Call& running) {
    const Activation activation = activation_of(not_null(options, "options"));
    require(activation.curve == Curve::leaky && activation.alpha >= 0 && options->gain > 0,
            "act must be linear, relu or lrelu, with gain above 0 and alpha 0 or more, for its "
            "derivative to follow from y");
    run(running, {{y, "y"}, {dy, "dy"}, {dx, "dx"}}, nullptr, *options,
        {Curve::leaky_output, activation.alpha});
  });
}

sylvite_status sylvite_bias_act_double_backward(sylvite_context* context, const sylvite_tensor* x,
                                                const sylvite_tensor* b, const sylvite_tensor* dy,
                                                const sylvite_tensor* ddx,
                                                const sylvite_tensor* result,
                                                const Options* options, sylvite_call* call) {
  return run_from_input(context, {{x, "x"}, {dy, "dy"}, {ddx, "ddx"}, {result, "result"}}, b,
                        options, call);
}
