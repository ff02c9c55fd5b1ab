// A C++ program of the first release. It fills every member of every operator in order, as
// aggregate initialisation does, and checks each result. Its argument is a table file.
#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>
#include <sylvite/sylvite.hpp>

namespace {

using namespace sylvite;
using Floats = std::vector<float>;
using Integers = std::vector<std::int32_t>;
using Bytes = std::vector<std::uint8_t>;

void expect(bool holds, const std::string& what) {
  if (!holds) throw std::runtime_error(what + " differs from the release's");
}

bool near(const Floats& actual, const Floats& expected) {
  return std::equal(actual.begin(), actual.end(), expected.begin(), expected.end(),
                    [](float a, float b) { return std::abs(a - b) < 1e-4F; });
}

template <class T>
Tensor list(const std::vector<T>& values) {
  return view(values.data(), {static_cast<std::int64_t>(values.size())});
}

Tensor row(const Floats& values) {
  return view(values.data(), {1, 1, 1, static_cast<std::int64_t>(values.size())});
}

void contexts(const Context& context) {
  expect(!version().empty() && !devices().empty(), "the list of devices");
  expect(context.get() && !context.stream() && context.device().backend == SYLVITE_CPU, "Context");
  context.set_threads(1);
  context.set_tunings("auto");
  const Integers values{4, 5};
  Integers copied(2);
  const Array array = context.upload(list(values));
  context.copy(array, list(copied));
  context.synchronize();
  expect(copied == values && array.tensor().dtype == dtype_of<int>(), "upload");

  int refusals = 0;
  for (Context (*adopt)(void*) : {Context::adopt_opencl, Context::adopt_metal, +[](void* stream) {
                                    return Context::adopt_cuda(1000, stream);
                                  }}) {
    try {
      adopt(nullptr);
    } catch (const Error& error) {
      refusals += error.status() != SYLVITE_OK ? 1 : 0;
    }
  }
  expect(refusals == 3, "adopting a queue that does not exist");
}

void bias_act(const Context& context) {
  const Floats x{-2, 1}, b{1}, ones{1, 1};
  Floats y(2), dx(2);
  BiasActOptions options(SYLVITE_ACT_LRELU);
  options.gain = 2;
  context.run(BiasAct{row(x), row(y), options, list(b)});
  expect(near(y, {-0.4F, 4}), "BiasAct");
  context.run(BiasActBackward{row(x), row(ones), row(dx), options, list(b)});
  expect(near(dx, {0.4F, 2}), "BiasActBackward");
  context.run(BiasActBackwardFromOutput{row(y), row(x), row(dx), options});
  expect(near(dx, {-0.8F, 2}), "BiasActBackwardFromOutput");
  context.run(
      BiasActDoubleBackward{row(x), row(ones), row(ones), row(dx), SYLVITE_ACT_ELU, list(b)});
  expect(near(dx, {std::exp(-1.0F), 0}), "BiasActDoubleBackward");
}

void filtered_lrelu(const Context& context) {
  const Floats x{-2, 1}, b{1}, two{2};
  Floats y(2);
  const Filter doubling(context, view(two.data(), {1, 1}));
  const FilteredLreluOptions options{doubling, Filter(), 1, 1, Padding(0, 0), 1, 0.2, 3, false};
  const Array signs = context.allocate(SYLVITE_INT32, options.output_shapes(row(x)).signs);
  context.run(FilteredLrelu{row(x), row(y), options, list(b), signs.tensor()});
  expect(near(y, {-0.4F, 3}), "FilteredLrelu");
  context.run(FilteredLreluBackward{row(x), signs, row(y), options});
  expect(near(y, {-0.8F, 0}), "FilteredLreluBackward");
  y = {9, 9};
  context.run(FilteredLreluTangent{row(x), signs, row(y), options});
  expect(near(y, {-0.8F, 0}), "FilteredLreluTangent");
}

void upfirdn2d(const Context& context) {
  const Floats x{1, 2}, taps{1, 3};
  Floats y(4), dx(2);
  const Filter filter(context, view(taps.data(), {1, 2}));
  const Upfirdn2dOptions options{filter, Factor(2, 1), 1, Padding(1, 0, 0, 0), false, 1, false};
  context.run(Upfirdn2d{row(x), row(y), options});
  expect(near(y, {1, 3, 2, 6}), "Upfirdn2d");
  context.run(Upfirdn2dBackward{row(y), row(dx), options});
  expect(near(dx, {10, 20}), "Upfirdn2dBackward");
  const Tensor square = view(y.data(), {1, 1, 2, 2});
  expect(filter2d(filter).output_shape(square) == Shape{1, 1, 2, 2} &&
             upsample2d(filter).output_shape(square) == Shape{1, 1, 4, 4} &&
             downsample2d(filter).output_shape(square) == Shape{1, 1, 1, 1},
         "the shape of a centred filter's output");
}

void jpeg(const Context& context) {
  const Bytes in(256, 150);
  const Integers qualities{1}, corners{0, 0, 8, 8};
  Bytes out(256);
  context.run(JpegDistort{view(in.data(), {1, 16, 16, 1}), view(out.data(), {1, 1, 16, 16}), 0,
                          SYLVITE_SUBSAMPLING_444, SYLVITE_NHWC, SYLVITE_NCHW, list(qualities),
                          view(corners.data(), {1, 4}), SYLVITE_REGION_CORNERS});
  expect(out.front() == 160 && out.back() == 0, "JpegDistort");
}

void latch_and_match(const Context& context, const std::string& table_text) {
  // The file holds the default table, which never changes.
  const LatchTable table = parse_latch_table(table_text), built_in = default_latch_table();
  expect(table.rows == 512, "the table's length");
  for (int i = 0; i < table.rows; ++i) {
    expect(std::equal(table.triplets[i], table.triplets[i] + 6, built_in.triplets[i]), "the table");
  }

  Bytes pixels(std::size_t{96} * 96), descriptor(64), valid(1);
  for (int i = 0; i < 96 * 96; ++i) pixels[i] = i / 96 / 5 * (i % 96 / 7) * 37;
  Floats point(4);
  Integers count(1), pair(3, -1);
  const Tensor image = view(pixels.data(), {96, 96}), points = view(point.data(), {1, 4});
  const Tensor descriptors = view(descriptor.data(), {1, 64});
  context.run(Detect{image, points, list(count), 20});
  expect(count[0] == 1, "Detect");
  context.run(Latch{image, points, descriptors, list(valid), SYLVITE_LATCH_PYRAMID, &table});
  expect(valid[0] == 1 && descriptor != Bytes(64), "Latch");
  context.run(Match{descriptors, descriptors, view(pair.data(), {1, 3}), list(count), list(valid),
                    list(valid), 0.9, true});
  expect(count[0] == 1 && pair == Integers{0, 0, 0}, "Match");
}

void lists(const Context& context) {
  const Integers keys{2, 3, 1}, values{7, 8, 9}, two{2};
  Integers out(3), moved(3), counts(2), joined(4);
  context.run(Scan{list(keys), list(out), true});
  expect(out == Integers{2, 5, 6}, "Scan");
  context.run(Histogram{list(keys), list(counts), 0, 1});
  expect(counts == Integers{1, 2}, "Histogram");
  context.run(Argsort{list(keys), list(out), SortOptions(), std::nullopt});
  expect(out == Integers{2, 0, 1}, "Argsort");
  context.run(Concat{{list(keys), list(two)}, list(joined), -1});
  expect(joined == Integers{2, 3, 1, 2} && concat_shape({list(keys), list(two)}) == Shape{4},
         "Concat");

  SortOptions order;
  order.descending = 1;
  const Sort sort{list(keys), list(out), list(values), list(moved), order, list(two)};
  const std::size_t bytes = context.workspace_size(sort);
  const Array workspace = context.allocate(SYLVITE_UINT8, {static_cast<std::int64_t>(bytes)});
  const CallOptions options{workspace.tensor().data, bytes, ""};
  expect(context.explain(sort).find("sort") != std::string::npos, "explain");
  context.warm_up(sort, options);
  context.run(sort, options);
  expect(out == Integers{3, 2, 1} && moved == Integers{8, 7, 0}, "Sort");
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("the argument must be a table file");
  std::string table_text;
  std::getline(std::ifstream(argv[1]), table_text, '\0');
  const Context context("cpu");
  contexts(context);
  bias_act(context);
  filtered_lrelu(context);
  upfirdn2d(context);
  jpeg(context);
  latch_and_match(context, table_text);
  lists(context);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
