// Workloads are passes of StyleGAN3's layers, with any number of planes of any size.
#include "generators/filtered_lrelu/spec.h"
#include "runtime/check/filtered_lrelu/stylegan3.h"
#include "runtime/check/problem.h"

namespace sylvite::checker {
namespace {

using filtered_lrelu::Method;
using reference::last_plane;
using reference::Values;

enum class Pass : std::uint8_t { forward, signs, backward };

class LreluProblem : public Problem {
 public:
  struct Workload {
    reference::Network network = reference::Network::t;
    int layer = 0;
    Pass pass = Pass::forward;
    Element type = Element::f16;
    int planes = 1;
    int height = 0, width = 0;  // Of x; 0 for the layer's own.
    filtered_lrelu::Spec like{Method::tensor_cores};
    int out_height = 0, out_width = 0;  // Of y, which the padding is changed to give; 0 leaves it.

    void declare(SpecFields& field) {
      field("network", network, {"T", "R"});
      field("layer", layer);
      field("pass", pass, {"forward", "signs", "backward"});
      declare_element(field, "type", type);
      field("planes", planes);
      field("height", height);
      field("width", width);
      field("out_height", out_height);
      field("out_width", out_width);
      // This stands for the precision: highest, high or fast.
      field("method", like.method, {"scalar", "tensor_cores", "fast_signs"});
      // A spec's names, for the variants that no layer uses.
      field("signs", pass, {"none", "write", "read"});
      field("up", like.up);
      field("down", like.down);
      field("taps", like.taps);
      field("up_terms", like.up_terms);
      field("down_terms", like.down_terms);
    }
    [[nodiscard]] std::vector<Workload> awkward() const {
      return {{network, layer, pass, type, 2, 21, 67, like},
              {network, layer, pass, type, 1, 139, 19, like},
              {network, layer, pass, type, 1, 70, 310, like}};
    }
  };

  LreluProblem(Context context, const Workload& workload)
      : context_(std::move(context)), pass_(workload.pass), method_(workload.like.method) {
    if (workload.layer < 0 || workload.layer >= reference::stylegan3_layers) {
      throw std::invalid_argument("layer must be from 0 to 14");
    }
    op_ = reference::stylegan3_layer(workload.network, workload.layer, 1).op;
    const filtered_lrelu::Spec& like = workload.like;
    if (like.taps > 1) take_filters_of(like);
    op_.clamp = 1.5;  // Low enough to act on random data.
    op_.x_shape[1] = workload.planes;
    if (workload.height != 0) op_.x_shape[2] = workload.height;
    if (workload.width != 0) op_.x_shape[3] = workload.width;
    pad_to(workload.out_height, op_.y_shape()[2], op_.padding.y0, op_.padding.y1);
    pad_to(workload.out_width, op_.y_shape()[3], op_.padding.x0, op_.padding.x1);
    // Planning must not touch the device; `prepare` puts the filters there.
    options_ = op_.prepared(Context("cpu"));

    const DType dtype = reference::dtype_of(workload.type);
    const Tensor x = view(nullptr, dtype, op_.x_shape);
    const auto shapes = options_.output_shapes(x);
    const Tensor y = view(nullptr, dtype, shapes.y);
    const Tensor signs = view(nullptr, SYLVITE_UINT32, shapes.signs);
    inputs = pass_ == Pass::backward ? Tensors{y, signs}
                                     : Tensors{x, view(nullptr, dtype, {workload.planes})};
    outputs = {pass_ == Pass::backward ? x : y};
    if (pass_ == Pass::signs) outputs.push_back(signs);
  }

  // Only the last plane is checked: the reference takes a second for a large one.
  void prepare(const Tensors& in) override {
    options_ = op_.prepared(context_);
    std::mt19937 random(1);
    reference::fill_randomly(in[0], random);
    if (pass_ == Pass::backward) {
      const std::int64_t words = in[1].shape[1] * in[1].strides[1];
      std::generate_n(static_cast<std::uint32_t*>(in[1].data), words, random);
      expected_ = op_.backward(last_plane(in[0]), slopes_in(in[1], {}));
      return;
    }
    reference::fill_randomly(in[1], random);
    upsampled_ = op_.upsampled(last_plane(in[0]), reference::load(in[1], 1, in[1].shape[0] - 1));
    expected_ = op_.output(upsampled_);
    if (pass_ == Pass::signs) slopes_ = op_.slopes(upsampled_);
  }

  sylvite_status call(sylvite_context* context, sylvite_call* request, const Tensors& in,
                      const Tensors& out) const override {
    static_assert(static_cast<int>(Method::fast_signs) == SYLVITE_PRECISION_FAST);
    sylvite_context_set_precision(context, static_cast<sylvite_precision>(method_));
    const sylvite_status status = call_pass(context, request, in, out);
    sylvite_context_set_precision(context, SYLVITE_PRECISION_HIGH);
    return status;
  }

  sylvite_status call_pass(sylvite_context* context, sylvite_call* request, const Tensors& in,
                           const Tensors& out) const {
    if (pass_ == Pass::backward) {
      return FilteredLreluBackward{in[0], in[1], out[0], options_}(context, request);
    }
    FilteredLrelu forward{in[0], out[0], options_, in[1]};
    if (pass_ == Pass::signs) forward.signs = out[1];
    return forward(context, request);
  }

  [[nodiscard]] std::string mismatch(const Tensors& out) const override {
    if (pass_ == Pass::signs) {
      const Values written = slopes_in(out[1], slopes_);
      const double exact_margin = out[0].dtype == SYLVITE_BFLOAT16 ? 2e-4 : 1e-5;
      const double margin = method_ == Method::fast_signs ? 1e-2 : exact_margin;
      for (std::size_t i = 0; i < written.size(); ++i) {
        if (written[i] != slopes_[i] && !op_.is_near_corner(upsampled_[i], margin)) {
          return "the signs of sample " + std::to_string(i) + " are wrong";
        }
      }
    }
    return reference::excess_error(last_plane(out[0]), expected_, out[0].dtype);
  }

 private:
  void pad_to(std::int64_t wanted, std::int64_t size, int& before, int& after) const {
    if (wanted == 0) return;
    const auto more = static_cast<int>((wanted - size) * op_.down);
    before += more / 2;
    after += more - more / 2;
  }

  void take_filters_of(const filtered_lrelu::Spec& spec) {
    std::mt19937 random(2);
    const auto taps = [&](int size, int terms) {
      if (terms == filtered_lrelu::dense) return reference::random_taps({size, size}, random);
      if (size == 1) return reference::random_taps({1}, random);
      // The scalar kernels take a filter of several terms only if it is symmetric.
      return reference::random_low_pass(size, terms, random, terms > 1);
    };
    op_.fu = taps(spec.up_size(), spec.up_terms);
    op_.fd = taps(spec.down_size(), spec.down_terms);
    op_.up = spec.up;
    op_.down = spec.down;
    // A variant that reads signs is the backward pass of the shape that it mirrors.
    if (pass_ == Pass::backward) {
      std::swap(op_.fu, op_.fd);
      std::swap(op_.up, op_.down);
    }
    const int pad = (spec.up_size() + spec.down_size()) / 2;
    op_.padding = {pad, pad - 1, pad - 1, pad};
  }

  // What the last plane of signs stands for, over `slopes` where it has none.
  [[nodiscard]] Values slopes_in(const Tensor& signs, Values slopes) const {
    slopes.resize(op_.upsampling().out_width() * op_.upsampling().out_height());
    const auto* words = static_cast<const std::uint32_t*>(signs.data);
    return op_.stored_slopes(words + (signs.shape[1] - 1) * signs.strides[1], std::move(slopes));
  }

  Context context_;
  Pass pass_;
  Method method_;
  reference::FilteredLrelu op_;
  FilteredLreluOptions options_;
  Values upsampled_, slopes_, expected_;
};

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): the build declares it.
ProblemFactory filtered_lrelu_problems() { return factory_of<LreluProblem>(); }

}  // namespace sylvite::checker
