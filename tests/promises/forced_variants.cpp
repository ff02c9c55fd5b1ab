// Each variant of the first release can still be forced by name, on every device that is present.
// The arguments are the list of variants, and "full" if the build has those that are marked so.
#include <algorithm>
#include <fstream>
#include <functional>
#include <iostream>
#include <sylvite/sylvite.hpp>

namespace {

using namespace sylvite;
using Calls = std::vector<std::function<sylvite_status(sylvite_context*, sylvite_call*)>>;

constexpr DType real_types[]{SYLVITE_FLOAT16, SYLVITE_BFLOAT16, SYLVITE_FLOAT32, SYLVITE_FLOAT64};

// The calls are only planned, so their tensors need no memory.
Tensor blank(DType dtype, const Shape& shape) { return view(nullptr, dtype, shape); }

void add_bias_act(Calls& calls) {
  for (const DType type : real_types) {
    const Tensor x = blank(type, {4, 64});
    calls.emplace_back(BiasAct{x, x, SYLVITE_ACT_TANH});
    calls.emplace_back(BiasActBackward{x, x, x, SYLVITE_ACT_TANH});
    calls.emplace_back(BiasActDoubleBackward{x, x, x, x, SYLVITE_ACT_TANH});
  }
}

void add_concat(Calls& calls) {
  for (const DType type : {SYLVITE_UINT8, SYLVITE_UINT16, SYLVITE_UINT32, SYLVITE_UINT64}) {
    const Tensor dense = blank(type, {4, 16, 16});
    calls.emplace_back(Concat{{dense, dense}, blank(type, {4, 16, 32}), 2});
    Tensor transposed = dense;
    std::swap(transposed.strides[1], transposed.strides[2]);
    calls.emplace_back(Concat{{transposed, dense}, blank(type, {4, 16, 32}), 2});
  }
}

void add_filters(Calls& calls, const Context& context) {
  const std::vector<float> taps{1, 3, 3, 1};
  const Filter small(context, view(taps.data(), {4}));
  const std::vector<float> many_taps(12, 1);
  const Filter large(context, view(many_taps.data(), {12}));
  for (const DType type : real_types) {
    const Tensor x = blank(type, {1, 2, 32, 32});
    for (const auto& [up, down] : {std::pair{1, 1}, {1, 2}, {2, 1}, {2, 2}, {2, 4}, {4, 2}}) {
      for (const Filter& filter : {Filter(), small, large}) {
        const Upfirdn2dOptions resampling{filter, up, down};
        calls.emplace_back(Upfirdn2d{x, blank(type, resampling.output_shape(x)), resampling});
        const FilteredLreluOptions options{filter, filter, up, down};
        const FilteredLreluOptions::Shapes shapes = options.output_shapes(x);
        const Tensor y = blank(type, shapes.y), signs = blank(SYLVITE_INT32, shapes.signs);
        calls.emplace_back(FilteredLrelu{x, y, options});
        calls.emplace_back(FilteredLrelu{x, y, options, std::nullopt, signs});
        calls.emplace_back(FilteredLreluTangent{x, signs, y, options});
      }
    }
  }
}

void add_jpeg(Calls& calls) {
  for (const DType type : {SYLVITE_UINT8, SYLVITE_FLOAT16, SYLVITE_FLOAT32}) {
    const Tensor grey = blank(type, {64, 64}), colour = blank(type, {64, 64, 3});
    calls.emplace_back(JpegDistort{grey, grey, 50});
    for (const auto sampling :
         {SYLVITE_SUBSAMPLING_420, SYLVITE_SUBSAMPLING_422, SYLVITE_SUBSAMPLING_444}) {
      calls.emplace_back(JpegDistort{colour, colour, 50, sampling});
    }
  }
}

void add_latch_and_match(Calls& calls) {
  const Tensor image = blank(SYLVITE_UINT8, {300, 300}), points = blank(SYLVITE_FLOAT32, {9, 4});
  const Tensor descriptors = blank(SYLVITE_UINT8, {9, 32}), valid = blank(SYLVITE_UINT8, {9});
  const Tensor count = blank(SYLVITE_INT32, {1});
  calls.emplace_back(Detect{image, points, count});
  for (const auto mode : {SYLVITE_LATCH_PYRAMID, SYLVITE_LATCH_UPRIGHT, SYLVITE_LATCH_OPENCV}) {
    calls.emplace_back(Latch{image, points, descriptors, valid, mode});
  }
  calls.emplace_back(
      Latch{blank(SYLVITE_FLOAT32, {300, 300}), points, descriptors, valid, SYLVITE_LATCH_UPRIGHT});
  for (const Tensor& rows : {descriptors, blank(SYLVITE_UINT8, {9, 64})}) {
    calls.emplace_back(Match{rows, rows, blank(SYLVITE_INT32, {9, 3}), count});
  }
}

void add_scan_and_sort(Calls& calls) {
  const Tensor narrow = blank(SYLVITE_UINT32, {1 << 22}), wide = blank(SYLVITE_UINT64, {1 << 22});
  calls.emplace_back(Scan{narrow, narrow});
  calls.emplace_back(Histogram{narrow, blank(SYLVITE_INT32, {256})});
  calls.emplace_back(Argsort{narrow, narrow});
  for (const Tensor& keys : {narrow, wide}) {
    calls.emplace_back(Sort{keys, keys});
    for (const Tensor& values : {narrow, wide})
      calls.emplace_back(Sort{keys, keys, values, values});
  }
}

Calls calls_of_every_kind(const Context& context) {
  Calls calls;
  add_bias_act(calls);
  add_concat(calls);
  add_filters(calls, context);
  add_jpeg(calls);
  add_latch_and_match(calls);
  add_scan_and_sort(calls);
  return calls;
}

// The library says "does not fit" only of a variant that it knows, and gives the reason.
bool is_known(const std::string& variant, const Context& context, const Calls& calls) {
  return std::any_of(calls.begin(), calls.end(), [&](const Calls::value_type& call) {
    sylvite_call plan{};
    plan.action = SYLVITE_PLAN;
    plan.variants = variant.c_str();
    if (call(context.get(), &plan) == SYLVITE_OK) return true;
    const std::string message = sylvite_last_error();
    return message.find("'" + variant + "' does not fit") != std::string::npos;
  });
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("the arguments must be a file, and default or full");
  const bool has_full = std::string(argv[2]) == "full";
  int checked = 0;
  int unknown = 0;
  for (const Device& device : devices()) {
    const Context context(device.id);
    const Calls calls = calls_of_every_kind(context);
    if (is_known("sort_misspelt", context, calls)) throw std::runtime_error("any name passes");
    const std::string id = device.id;
    std::ifstream list(argv[1]);
    for (std::string variant, preset, backends; list >> variant >> preset >> backends;) {
      if (backends.find(id.substr(0, id.find(':'))) == std::string::npos) continue;
      if (preset == "full" && !has_full) continue;
      ++checked;
      if (is_known(variant, context, calls)) continue;
      std::cerr << variant << " cannot be forced on " << id << '\n';
      ++unknown;
    }
  }
  std::cout << checked << " checked, " << unknown << " unknown\n";
  return checked > 0 && unknown == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
