#include "generators/filtered_lrelu/tensor_cores.h"

#include <string>

#include "generators/compiler/extensions.h"
#include "generators/primitives/packed.h"
#include "generators/primitives/zero_padding.h"

namespace sylvite::filtered_lrelu {
namespace {

using namespace Halide;

// The order of a tile's 16 columns along a fragment's rows, and the order of 32 rows of signs among
// the lanes. They are the orders in which transposed_nibbles turns a step's flags into stored
// words.
Expr column_in_tile(const Expr& index) { return 15 - 2 * (index % 8) - index / 8 % 2; }
Expr sample_column(const Expr& index) { return index / 16 * 16 + column_in_tile(index); }
Expr sign_row(const Expr& lane) { return 2 * (lane % 16) + lane / 16; }

class TensorCoreDefinition : public TensorCoreStages {
 public:
  TensorCoreDefinition(const TensorCoreInputs& inputs, const Spec& spec,
                       const TensorCoreOptions& options, const Machine& machine)
      : in_(inputs),
        spec_(spec),
        options_(options),
        shape_(spec, options.blocks),
        machine_(machine),
        warp_(spec.type, machine),
        pairs_(warp_.pairs) {
    define_constants();
    const Func input = load();
    const Func wide = spec.splits_sums() ? upsample_rows_exactly(input) : upsample_rows(input);
    const Func upsampled = upsample_columns(wide);
    const Func activated = spec.signs == Signs::read ? apply_signs(upsampled) : clamp(upsampled);
    collect(upsampled, downsample_rows(downsample_columns(activated)));
    store_words();
    store_elements();
    if (spec.signs == Signs::write) store_signs();
  }

 private:
  using Indices = std::vector<Expr>;

  // The arguments of a stage at the current lane, step, strip and plane.
  [[nodiscard]] Indices here(Indices indices, const Expr& of_lane = {},
                             const Expr& of_step = {}) const {
    indices.insert(indices.end(), {of_lane.defined() ? of_lane : lane,
                                   of_step.defined() ? of_step : step, strip, plane});
    return indices;
  }

  // Defines a stage that lives in a lane's registers for one step.
  Func stage(const std::string& name, const Indices& indices, const Expr& value) {
    Func func(name);
    func(here(indices)) = value;
    in_registers.push_back(func);
    return func;
  }

  [[nodiscard]] Fragment fragment(const Func& func, const Indices& indices) const {
    return [this, func, indices](const Expr& at) -> Expr { return func(here(indices, at)); };
  }

  // The value that `value` has at the step before. A GPU keeps it in a register.
  template <class Value>
  [[nodiscard]] Expr from_previous_step(const Value& value) const {
    return machine_.has_warps() ? carried_over(value(step)) : value(step - 1);
  }

  // A copy of a stage that reads memory. Read a step early, the load overlaps that step's work.
  Func fetched(const Func& source) {
    if (!options_.loads_ahead) return source;
    return stage(source.name() + "_ahead", {across, down}, from_previous_step([&](const Expr& at) {
                   return Expr(source(here({across, down}, lane, at + 1)));
                 }));
  }

  std::vector<Band> add_bands(const std::string& name,
                              const std::vector<TensorCoreInputs::TapPairs>& terms, Band::Size size,
                              const Band::TapIndex& index) {
    std::vector<Band> added;
    added.reserve(terms.size());
    for (const auto& taps : terms) {
      added.emplace_back(name + std::to_string(added.size()), taps, size, index, warp_);
    }
    bands.insert(bands.end(), added.begin(), added.end());
    return added;
  }

  [[nodiscard]] Expr first_word() const {
    return in_.first_word + strip * (shape_.input_advance / 2);
  }
  // The rows that a step adds come after the block that it takes over from the step before.
  [[nodiscard]] Expr first_row() const {
    return in_.first_row + 8 * (shape_.inputs_down * step + 1);
  }

  enum class Constant : std::uint8_t { ratio, limit, bias, input_scale, scaled_bias };
  [[nodiscard]] Expr constant(Constant which, const Expr& of_lane = {}) const {
    return constants(static_cast<int>(which), of_lane.defined() ? of_lane : lane, strip, plane);
  }

  // NVIDIA's assembler would otherwise load the scalar arguments anew in each step. A wait for such
  // a load can also wait for the next step's input, since the two may share a counter.
  void define_constants() {
    std::vector<Expr> values{pinned(in_.ratio, lane, machine_)};
    if (spec_.signs != Signs::read) {
      const Expr channel = cast<int>(cast<uint32_t>(plane) % cast<uint32_t>(in_.bias.width()));
      const Expr bits = in_.bias(unsafe_promise_clamped(channel, 0, in_.bias.width() - 1));
      const Expr bias = select(in_.has_bias != 0, cast<uint32_t>(bits) * 0x10001, Expr(0U));
      values.insert(values.end(), {pinned(in_.limit, lane, machine_), bias,
                                   pinned(in_.input_scale, lane, machine_),
                                   pairs_.multiply(bias, in_.input_scale)});
    }
    const Var index("index");
    constants(index, lane, strip, plane) = mux_of(index, values);
  }

  Func load() {
    const bool adds_bias = spec_.signs != Signs::read && !spec_.splits_sums();
    // Outside the plane the input is minus the bias, so that it is zero once the bias is added.
    const Expr padding = adds_bias ? HalfPairs::negated(constant(Constant::bias)) : Expr(0U);
    const Expr word = first_word() + 4 * across + lane % 4;
    const Expr row = first_row() + 8 * down + lane / 4;
    const auto read = [&](const ImageParam& image, const Expr& x) -> Expr {
      return image(unsafe_promise_clamped(x, 0, image.width() - 1),
                   unsafe_promise_clamped(row, 0, image.height() - 1), plane);
    };
    // A row outside the plane has no columns, which leaves one comparison for each load.
    const auto read_or = [&](const ImageParam& image, const Expr& x, const Expr& otherwise) {
      const Expr columns = select(is_index(row, image.height()), image.width(), 0);
      return lazy_select(is_index(x, columns), read(image, x), otherwise);
    };
    const auto element = [&](int i) {
      return cast<uint32_t>(read_or(in_.elements, 2 * word + i, cast<uint16_t>(padding)));
    };
    const auto spans = [](const Expr& first, int count, const Expr& extent) {
      return is_index(first, max(extent - count + 1, 0));
    };
    const Expr is_inside = in_.paired != 0 &&
                           spans(first_word(), 4 * shape_.inputs_across, in_.words.width()) &&
                           spans(first_row(), 8 * shape_.inputs_down, in_.words.height());
    loaded(here({across, down})) =
        lazy_select(is_inside, read(in_.words, word),
                    lazy_select(in_.paired != 0, read_or(in_.words, word, padding),
                                element(0) | (element(1) << 16)));

    Func input = fetched(loaded);
    if (!adds_bias) return input;
    return stage("biased", {across, down},
                 pairs_.multiply_add(input(here({across, down})), constant(Constant::input_scale),
                                     constant(Constant::scaled_bias)));
  }

  std::vector<Band> add_up_row_bands() {
    return add_bands("up_row", in_.up_rows, {16 * shape_.phases, 16},
                     [&](const Expr& output, const Expr& input) {
                       return spec_.up * input + in_.delay_x - sample_column(output);
                     });
  }

  // A tile of samples takes its inputs from two blocks.
  [[nodiscard]] std::array<Fragment, 2> under_tile(const Func& input) const {
    const Expr first = across / shape_.phases;
    return {fragment(input, {first, down}), fragment(input, {first + 1, down})};
  }

  // (term, across, down): both fragments of 16 samples by 8 rows of the input.
  Func upsample_rows(const Func& input) {
    std::vector<Expr> terms;
    for (const Band& band : add_up_row_bands()) {
      const MatrixProduct product = band.transposing(under_tile(input), across % shape_.phases);
      terms.push_back(warp_.rounded_sum({product}, lane));
    }
    return stage("wide", {term, across, down}, mux_of(term, terms));
  }

  // (half, across, down): the high and the low part of one fragment. Adding the bias to the input
  // would round it, so the bias is upsampled apart, and starts the sum in rows that the plane has.
  Func upsample_rows_exactly(const Func& input) {
    const std::vector<Band> parts = add_up_row_bands();
    const auto products = [&](const std::array<Fragment, 2>& data, const Expr& tile) {
      return std::vector{parts[0].transposing(data, tile % shape_.phases),
                         parts[1].transposing(data, tile % shape_.phases)};
    };

    const Var index("index");
    const auto bias_in_block = [&](const Expr& input_block) -> Fragment {
      return [this, input_block](const Expr& at) {
        const Expr x = 2 * (first_word() + 4 * input_block + at % 4);
        const auto mask = [&](int i) {
          return select(is_index(x + i, in_.elements.width()), Expr(0xffffU << (16 * i)), Expr(0U));
        };
        return constant(Constant::bias, at) & (mask(0) | mask(1));
      };
    };
    const Expr first = index / 2 / shape_.phases;
    const WarpMatrix::Sums response =
        warp_.sum(products({bias_in_block(first), bias_in_block(first + 1)}, index / 2), lane);
    bias_response(index, lane, strip, plane) = select(index % 2 == 0, response[0], response[2]);

    WarpMatrix::Sums start;
    for (int i = 0; i < 4; ++i) {
      const Expr row = first_row() + 8 * down + 2 * (lane % 4) + i % 2;
      start.at(i) = select(is_index(row, in_.elements.height()),
                           bias_response(2 * across + i / 2, lane, strip, plane), 0.0F);
    }
    const WarpMatrix::Sums sums = warp_.sum(products(under_tile(input), across), lane, start);
    const Expr first_sum = select(half == 0, sums[0], sums[2]);
    const Expr second_sum = select(half == 0, sums[1], sums[3]);
    const Expr high = pairs_.rounded(first_sum / low_part_scale, second_sum / low_part_scale);
    const std::array<Expr, 2> kept = pairs_.widened(high);
    const Expr low =
        pairs_.rounded(first_sum - low_part_scale * kept[0], second_sum - low_part_scale * kept[1]);
    return stage("wide", {half, across, down}, WarpMatrix::joined(high, low));
  }

  // (block, across, down): both fragments of 16 samples by 8 rows. Unless signs are read, they have
  // been through the leaky ReLU.
  Func upsample_columns(const Func& wide) {
    const Func above =
        stage("wide_above", {term, across}, from_previous_step([&](const Expr& at) {
                return Expr(wide(here({term, across, shape_.inputs_down - 1}, lane, at)));
              }));
    // The two blocks of rows under the tile, for a term or for a part of the exact sums.
    const auto data = [&](int which) {
      std::array<Fragment, 4> fragments;
      for (int i = 0; i < 4; ++i) {
        const int outer = spec_.splits_sums() ? i % 2 : which;
        const int inner = spec_.splits_sums() ? which : i % 2;
        const Expr row = down / shape_.phases + i / 2 - 1;
        fragments.at(i) = [=](const Expr& at) {
          const Expr both = select(row < 0, above(here({outer, across}, at)),
                                   wide(here({outer, across, max(row, 0)}, at)));
          return WarpMatrix::part(both, inner);
        };
      }
      return fragments;
    };
    const std::vector<Band> columns =
        add_bands("up_column", in_.up_columns, {16 * shape_.phases, 16},
                  [&](const Expr& output, const Expr& input) {
                    return spec_.up * input + in_.delay_y - output;
                  });
    std::vector<MatrixProduct> products;
    for (int i = 0; i < static_cast<int>(columns.size()); ++i) {
      // Exact sums are high times high, high times low taps, and low times high taps.
      const int which = spec_.splits_sums() ? i / 2 : i;
      products.push_back(columns[i].keeping_axes(data(which), 2 * (down % shape_.phases) + block));
    }
    return stage("upsampled", {block, across, down}, leaky_sum(products));
  }

  [[nodiscard]] Expr leaky_sum(const std::vector<MatrixProduct>& products) const {
    if (spec_.signs == Signs::read) return warp_.rounded_sum(products, lane);
    if (spec_.activates_in_float32()) {
      WarpMatrix::Sums sums = warp_.sum(products, lane);
      for (Expr& v : sums)
        v = reinterpret<float>(constant(Constant::ratio)) * v + magnitude(v, machine_);
      return warp_.rounded(sums);
    }
    const Expr both = warp_.rounded_sum(products, lane);
    const auto leaky = [&](int which) {
      const Expr v = WarpMatrix::part(both, which);
      return pairs_.multiply_add(v, constant(Constant::ratio), pairs_.magnitude(v));
    };
    return WarpMatrix::joined(leaky(0), leaky(1));
  }

  // (half, block, across, down), like the next.
  Func clamp(const Func& upsampled) {
    const Expr value = WarpMatrix::part(upsampled(here({block, across, down})), half);
    return stage("activated", {half, block, across, down},
                 pairs_.clamp_magnitude(value, constant(Constant::limit)));
  }

  // A lane has 16 samples of two tiles, in eight registers. This is the place of a register's two
  // flags within each half of the lane's word.
  static Expr flag_place(const Expr& of_half, const Expr& of_block, const Expr& tile) {
    return 2 * (of_half + 2 * of_block + 4 * (tile % 2));
  }

  Func apply_signs(const Func& upsampled) {
    // Samples beyond the stored signs reach no output, so any word will do for them.
    const Expr row = in_.sign_y + 32 * (shape_.sign_bands() * step + down) + sign_row(lane);
    const Expr word = in_.sign_x / samples_per_word + strip * shape_.sign_words() + across;
    loaded_signs(here({across, down})) =
        in_.signs(safe_index(row, in_.signs.width()), safe_index(word, in_.signs.height()), plane);
    const Func stored = fetched(loaded_signs);
    const LaneValue own_tile = [&](const Expr& at) {
      return shift_in(stored(here({across, down}, at)), stored(here({across + 1, down}, at)),
                      2 * (in_.sign_x % samples_per_word), machine_);
    };
    // With "clamped" inverted, two flags at the top of a half are the number 2, -2 or 0.
    const Func flags =
        stage("flags", {across, down}, warp_.transposed_nibbles(own_tile)(lane) ^ 0x55555555);
    const Expr shift = cast<uint32_t>(14 - flag_place(half, block, down));
    const Expr code = (flags(here({across, down / 2})) << shift) & Expr(0xc000c000U);
    const Expr slope = pairs_.multiply_add(pairs_.magnitude(code), constant(Constant::ratio), code);
    const Expr value = WarpMatrix::part(upsampled(here({block, across, down})), half);
    return stage("activated", {half, block, across, down}, pairs_.multiply(value, slope));
  }

  // (across): a stored word of signs, for the row `sign_row(lane)` of the step's 32.
  Func record_signs(const Func& upsampled) {
    if (spec_.down != 2) throw std::invalid_argument("tensor cores write signs only for down 2");
    Expr word = Expr(0U);
    for (int i = 0; i < 8; ++i) {
      const Expr value = WarpMatrix::part(upsampled(here({i / 2 % 2, across, i / 4})), i % 2);
      const Expr place = cast<uint32_t>(flag_place(i % 2, i / 2 % 2, i / 4));
      word = word | ((value >> (14 - place)) & (Expr(0x00020002U) << place)) |
             (pairs_.exceeds(value, constant(Constant::limit)) & (Expr(0x00010001U) << place));
    }
    const Func flags = stage("flags", {across}, word);
    return stage("sign_words", {across}, warp_.transposed_nibbles(fragment(flags, {across}))(lane));
  }

  // (block, half, term, across): 8 rows of outputs by 8 samples. The samples under a block of
  // outputs also reach the block above, so each product gives a part of two, and the parts are then
  // added.
  Func downsample_columns(const Func& activated) {
    const int tiles = shape_.tiles_per_block;
    std::vector<Expr> terms;
    for (const Band& band : add_bands("down_column", in_.down_columns, {16, 16 * tiles},
                                      [&](const Expr& output, const Expr& input) {
                                        return input - spec_.down * (output - rows_above_output);
                                      })) {
      std::vector<MatrixProduct> products;
      for (int k = 0; k < tiles; ++k) {
        const auto rows = [&](int i) {
          return fragment(activated, {half, i, across, tiles * block + k});
        };
        products.push_back(band.transposing({rows(0), rows(1)}, 0, k));
      }
      terms.push_back(warp_.rounded_sum(products, lane));
    }
    const Func parts = stage("flat_parts", {block, half, term, across}, mux_of(term, terms));
    const auto lower_part = [&](int of_block, const Expr& at) {
      return WarpMatrix::part(parts(here({of_block, half, term, across}, lane, at)), 1);
    };
    const Func above = stage("flat_above", {half, term, across},
                             from_previous_step([&](const Expr& at) { return lower_part(1, at); }));
    const Expr earlier = select(block == 0, above(here({half, term, across})), lower_part(0, step));
    const Expr own = WarpMatrix::part(parts(here({block, half, term, across})), 0);
    return stage("flat", {block, half, term, across}, pairs_.add(own, earlier));
  }

  // This pass sums in float32, because a part of the sum may overflow where the whole does not.
  Func downsample_rows(const Func& flat) {
    const int tiles = 2 * shape_.tiles_per_block;
    const std::vector<Band> rows = add_bands("down_row", in_.down_rows, {8, 16 * tiles},
                                             [&](const Expr& output, const Expr& input) {
                                               return sample_column(input) - spec_.down * output;
                                             });
    std::vector<MatrixProduct> products;
    for (int k = 0; k < tiles; ++k) {
      for (int t = 0; t < spec_.down_terms; ++t) {
        const auto data = [&](int i) {
          return fragment(flat, {i % 2, i / 2, t, shape_.tiles_per_block * across + k});
        };
        products.push_back(rows[t].keeping_axes({data(0), data(1), data(2), data(3)}, 0, k));
      }
    }
    return stage("narrow", {across}, warp_.rounded(warp_.sum(products, lane)));
  }

  [[nodiscard]] int sign_items() const { return spec_.signs == Signs::write ? 1 : 0; }

  void collect(const Func& upsampled, const Func& narrow) {
    const Var item("item");
    Expr value = WarpMatrix::part(narrow(here({across})), item - sign_items());
    if (sign_items() > 0) value = select(item == 0, record_signs(upsampled)(here({across})), value);
    results(here({item, across})) = value;
    staged(here({item, across})) = results(here({item, across}));
  }

  // The loops of one output. Those outside `item` are the same for all, so they can be fused.
  struct Store {
    RDom domain;
    Expr item, lane, step, strip, plane;
  };
  Store store_of(const Func& output, const Expr& items) {
    // All outputs have as many planes as the input.
    const RDom r({{0, items},
                  {0, warp_size},
                  {0, in_.steps},
                  {0, in_.strips},
                  {0, in_.runs},
                  {0, in_.elements.dim(2).extent()}},
                 "store");
    outputs.push_back({output, r});
    return {r, r[0], r[1], r[4] * in_.steps + r[2], r[3], r[5]};
  }

  // Stores the value at (x, y), if that is among the output's first `rows` rows.
  static void store_inside(Func output, Store& at, const Expr& x, const Expr& y, const Expr& wanted,
                           const Expr& value) {
    output(Var("x"), Var("y"), Var("plane")) = undef(value.type());
    const OutputImageParam buffer = output.output_buffer();
    // A row outside the output has no columns, which leaves one comparison for each store.
    const Expr has_row = is_index(y, select(wanted, buffer.height(), 0));
    at.domain.where(is_index(x, select(has_row, buffer.width(), 0)));
    output(unsafe_promise_clamped(x, 0, buffer.width() - 1),
           unsafe_promise_clamped(y, 0, buffer.height() - 1), at.plane) = value;
  }

  // The pair of outputs at this word and row of the step.
  [[nodiscard]] Expr staged_word(const Store& at, const Expr& word, const Expr& row) const {
    return staged(sign_items() + row / 8, word / 4, 4 * (row % 8) + word % 4, at.step, at.strip,
                  at.plane);
  }

  void store_words() {
    const Func output("stored_words");
    Store at = store_of(output, 2 * shape_.blocks);
    const int lanes = options_.lanes_across;
    const int items_across = 4 * shape_.blocks / lanes;
    const auto word = [&](const Store& of) {
      return of.item % items_across * lanes + of.lane % lanes;
    };
    const auto row = [&](const Store& of) {
      return of.item / items_across * (warp_size / lanes) + of.lane / lanes;
    };
    const Var item("item");
    const Store any{{}, item, lane, step, strip, plane};
    taken(here({item})) = staged_word(any, word(any), row(any));
    store_inside(output, at, 4 * shape_.blocks * at.strip + word(at),
                 step_rows * at.step - rows_above_output + row(at), in_.paired_output != 0,
                 taken(at.item, at.lane, at.step, at.strip, at.plane));
  }

  void store_elements() {
    const Func output("stored_elements");
    Store at = store_of(output, select(in_.paired_output != 0, 0, 4 * shape_.blocks));
    const Expr index = at.item * warp_size + at.lane;
    const Expr column = index % shape_.width();
    const Expr row = index / shape_.width() % step_rows;
    const Expr pair = staged_word(at, column / 2, row);
    store_inside(output, at, shape_.width() * at.strip + column,
                 step_rows * at.step - rows_above_output + row, cast<bool>(true),
                 cast<uint16_t>(pair >> cast<uint32_t>(16 * (column % 2))));
  }

  void store_signs() {
    const Func output("stored_signs");
    Store at = store_of(output, shape_.blocks);
    store_inside(output, at, 32 * at.step + sign_row(at.lane), shape_.blocks * at.strip + at.item,
                 cast<bool>(true), staged(0, at.item, at.lane, at.step, at.strip, at.plane));
  }

  static Expr mux_of(const Expr& index, const std::vector<Expr>& values) {
    return values.size() == 1 ? values[0] : mux(index, values);
  }

  const TensorCoreInputs& in_;
  const Spec& spec_;
  TensorCoreOptions options_;
  Strip shape_;
  const Machine& machine_;
  WarpMatrix warp_;
  const HalfPairs& pairs_;
};

}  // namespace

TensorCoreStages define_on_tensor_cores(const TensorCoreInputs& inputs, const Spec& spec,
                                        const TensorCoreOptions& options, const Machine& machine) {
  return static_cast<TensorCoreStages>(TensorCoreDefinition(inputs, spec, options, machine));
}

}  // namespace sylvite::filtered_lrelu
