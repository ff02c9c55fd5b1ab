// Against what StyleGAN3's own reference operators gave in fp64, where those results are at hand.
#include <nlohmann/json.hpp>
#include <sylvite/bias_act.hpp>

#include "apps/io/npy.h"
#include "runtime/check/filtered_lrelu/stylegan3.h"
#include "tests/support/backend_test.h"

namespace sylvite::test {
namespace {

using io::HostArray;
using nlohmann::json;
using reference::Values;

io::Path path_of(const std::string& name) { return io::Path(ARRAYS) / (name + ".npy"); }

std::optional<HostArray> array(const std::string& name) {
  return exists(path_of(name)) ? std::optional(io::read_npy(path_of(name))) : std::nullopt;
}

Values values_of(const HostArray& array) {
  return reference::load(array.tensor(), static_cast<std::int64_t>(array.size()));
}

// The list is one UTF-32 string of ASCII characters, after a header that ends with a newline.
json read_cases() {
  const io::InputFile file(path_of("cases"));
  std::string text(file.bytes().substr(file.bytes().find('\n')));
  text.erase(std::remove(text.begin(), text.end(), '\0'), text.end());
  return json::parse(text);
}

class Case {
 public:
  Case(Context context, const json& entry)
      : context_(std::move(context)), name_(entry["name"]), args_(entry["args"]) {
    if (b_) bias_ = b_->tensor();
  }

  void filtered_lrelu() {
    const FilteredLreluOptions options{
        filter("fu"),   filter("fd"), args_["up"],
        args_["down"],  padding(),    args_["gain"],
        args_["slope"], clamp(),      args_.value("flip_filter", false)};
    const HostArray signs(SYLVITE_UINT32, options.output_shapes(x_.tensor()).signs);
    context_.run(FilteredLrelu{x_.tensor(), y_.tensor(), options, bias_, signs.tensor()});
    context_.run(FilteredLreluBackward{dy_.tensor(), signs.tensor(), dx_.tensor(), options});
  }

  void upfirdn2d() {
    const Upfirdn2dOptions options{filter("f"),
                                   {args_["up"][0], args_["up"][1]},
                                   {args_["down"][0], args_["down"][1]},
                                   padding(),
                                   args_["flip_filter"],
                                   args_["gain"]};
    context_.run(Upfirdn2d{x_.tensor(), y_.tensor(), options});
    context_.run(Upfirdn2dBackward{dy_.tensor(), dx_.tensor(), options});
  }

  void bias_act() {
    const std::vector<std::string> names{"linear", "relu", "lrelu",    "tanh", "sigmoid",
                                         "elu",    "selu", "softplus", "swish"};
    const auto act = std::find(names.begin(), names.end(), args_["act"]) - names.begin();
    BiasActOptions options(static_cast<sylvite_activation>(act));
    options.dim = args_["dim"];
    options.clamp = clamp();
    context_.run(BiasAct{x_.tensor(), y_.tensor(), options, bias_});
    context_.run(BiasActBackward{x_.tensor(), dy_.tensor(), dx_.tensor(), options, bias_});
  }

  void check() const {
    expect_near(values_of(y_), "y");
    const Values dx = values_of(dx_);
    expect_near(dx, "dx");
    if (!b_) return;
    Values db(b_->size());
    const std::int64_t run = x_.tensor().strides[args_.value("dim", 1)];
    for (std::size_t i = 0; i < dx.size(); ++i) db[i / run % db.size()] += dx[i];
    expect_near(db, "db");
  }

 private:
  [[nodiscard]] HostArray part(const std::string& key) const {
    return io::read_npy(path_of(name_ + "." + key));
  }
  [[nodiscard]] Filter filter(const std::string& key) const {
    const auto taps = array(name_ + "." + key);
    return taps ? Filter(context_, taps->tensor()) : Filter();
  }
  [[nodiscard]] Padding padding() const {
    const json& p = args_["padding"];
    return {p[0], p[1], p[2], p[3]};
  }
  [[nodiscard]] double clamp() const {
    return args_["clamp"].is_null() ? INFINITY : args_["clamp"].get<double>();
  }
  void expect_near(const Values& actual, const std::string& key) const {
    EXPECT_LE(reference::relative_error(actual, values_of(part(key))), 1e-5) << name_ << "." << key;
  }

  Context context_;
  std::string name_;
  json args_;
  HostArray x_ = part("x"), dy_ = part("dy");
  HostArray y_{SYLVITE_FLOAT32, dy_.shape}, dx_{SYLVITE_FLOAT32, x_.shape};
  std::optional<HostArray> b_ = array(name_ + ".b");
  std::optional<Tensor> bias_;
};

using StyleGan3Vectors = BackendTest;

TEST_P(StyleGan3Vectors, OutputsAndGradientsMatch) {
  if (!exists(path_of("cases"))) GTEST_SKIP() << "../shared/vectors/filter_ops.npz is absent";
  for (const json& entry : read_cases()) {
    Case each(context(), entry);
    if (entry["op"] == "filtered_lrelu") each.filtered_lrelu();
    if (entry["op"] == "upfirdn2d") each.upfirdn2d();
    if (entry["op"] == "bias_act") each.bias_act();
    each.check();
  }
}

SYLVITE_ON_EVERY_BACKEND(StyleGan3Vectors);

TEST(StyleGan3Layers, TheBenchmarksUseTheRealFilters) {
  if (!exists(path_of("T0.fu"))) GTEST_SKIP() << "../shared/data/stylegan3_filters.npz is absent";
  for (const auto network : {reference::Network::t, reference::Network::r}) {
    for (int index = 0; index < 14; ++index) {
      const reference::FilteredLrelu op = reference::stylegan3_layer(network, index, 1).op;
      const std::string layer =
          (network == reference::Network::t ? "T" : "R") + std::to_string(index);
      for (const auto& [name, taps] : {std::pair{".fu", op.fu}, {".fd", op.fd}}) {
        const Values real = values_of(io::read_npy(path_of(layer + name)));
        EXPECT_LE(reference::relative_error({taps.values.begin(), taps.values.end()}, real), 1e-6)
            << layer << name;
      }
    }
  }
}

}  // namespace
}  // namespace sylvite::test
