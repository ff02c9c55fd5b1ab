#include "generators/match/tensor_cores.h"

#include "generators/compiler/instruction_table.h"
#include "generators/primitives/polyphase.h"
#include "generators/primitives/warp_exchange.h"
#include "generators/primitives/zero_padding.h"

namespace sylvite::match {
namespace {

using namespace Halide;

constexpr int most_bits = 512;
constexpr int group_rows = 8;
// In place of most_bits + weight, for an invalid row. Its words are zeros, so no query lowers this.
constexpr int invalid_weight = 2047;
constexpr uint32_t row_mask = (1U << row_bits) - 1;

struct TwoLeast {
  Expr best, second;

  [[nodiscard]] TwoLeast with(const TwoLeast& other) const {
    return {min(best, other.best), min(min(second, other.second), max(best, other.best))};
  }
};

// The two least among each `lanes` neighbouring lanes, given each lane's own.
TwoLeast two_least_across(const std::function<TwoLeast(const Expr&)>& own, int lanes,
                          const Expr& lane, const Machine& machine) {
  if (lanes == 1) return own(lane);
  const auto half = [&](const Expr& at) { return two_least_across(own, lanes / 2, at, machine); };
  const auto other = [&](Expr TwoLeast::* member) {
    return read_partner([&](const Expr& at) { return half(at).*member; }, lanes / 2, lane, machine);
  };
  return half(lane).with({other(&TwoLeast::best), other(&TwoLeast::second)});
}

// The bits that the lane's two queries share with its two rows, each `1 << scale_bits` times.
struct SharedBits {
  Instruction::Values counts = Instruction::Values(4, Expr(0U));
  int scale_bits = 0;
};

// `query(half, word)` and `row(word)` give each lane's quarter of a descriptor.
template <class Query, class Row>
SharedBits shared_bits(const Query& query, const Row& row, int words, int product_bits,
                       const Expr& lane, const Machine& machine) {
  // For 8-bit products each bit of a byte is a part of its own. The row's stays in its place, and
  // the query's is moved so that their product is 128.
  const int parts = product_bits;
  const auto query_part = [&](int half, int part) -> LaneValue {
    return [=](const Expr& at) {
      const Expr word = query(half, part / parts, at);
      return parts == 1 ? word : ((word >> part % 8) & 0x01010101) << (7 - part % 8);
    };
  };
  const auto row_part = [&](int part) -> LaneValue {
    return [=](const Expr& at) {
      const Expr word = row(part / parts, at);
      return parts == 1 ? word : word & Expr(0x01010101U << part % 8);
    };
  };
  const Instruction& product =
      parts == 1 ? instructions::matrix_product_of_bits : instructions::matrix_product_of_bytes;
  SharedBits shared;
  shared.scale_bits = parts - 1;
  for (int part = 0; part < words * parts; part += 2) {
    std::vector<LaneValue> operands{query_part(0, part),     query_part(1, part),
                                    query_part(0, part + 1), query_part(1, part + 1),
                                    row_part(part),          row_part(part + 1)};
    for (const Expr& count : shared.counts) {
      operands.emplace_back([count](const Expr&) { return count; });
    }
    shared.counts = machine.run_in_warp(product, operands, lane);
  }
  return shared;
}

}  // namespace

PackBothStages define_pack_both(const PackBothInputs& in, const Spec& spec,
                                const Machine& machine) {
  PackBothStages s;
  struct Place {
    Expr word, row_of_both, in_first_set, row;
  };
  const auto place_of = [&](const Expr& lane, const Expr& warp) -> Place {
    const Expr row = (warp_size * warp + lane) / spec.words;
    const Expr in_first_set = row < in.padded_rows[0];
    return {lane % spec.words, row, in_first_set,
            select(in_first_set, row, row - in.padded_rows[0])};
  };
  const auto is_valid = [&](const Place& at) {
    const auto in_set = [&](const PackInputs& set) {
      return at.row < set.rows &&
             (set.has_valid == 0 || set.valid(safe_index(at.row, set.valid.width())) != 0);
    };
    return select(at.in_first_set, in_set(in.sets[0]), in_set(in.sets[1]));
  };

  const Place at = place_of(s.lane, s.warp);
  const auto word_in = [&](const PackInputs& set) {
    const Expr length = set.descriptors.width();
    const Expr row = safe_index(at.row, set.descriptors.height());
    return sum_of(4, [&](int i) {
      const Expr byte = 4 * at.word + i;
      const Expr value = cast<uint32_t>(set.descriptors(safe_index(byte, length), row));
      return select(is_index(byte, length), value, 0) << (8 * i);
    });
  };
  const Expr word = lazy_select(at.in_first_set, word_in(in.sets[0]), word_in(in.sets[1]));
  s.word(s.lane, s.warp) = select(is_valid(at), word, 0);
  const LaneValue own_weight = [&](const Expr& lane) {
    return machine.run(instructions::count_bits, {s.word(lane, s.warp)});
  };
  s.weight(s.lane, s.warp) = combine_across(own_weight, spec.words, std::plus<>(), machine)(s.lane);

  // All of a row's lanes store its label, which is the same in each.
  const Expr rows = in.padded_rows[0] + in.padded_rows[1];
  s.store = RDom(0, warp_size, 0, rows * spec.words / warp_size, "store");
  const Place to = place_of(s.store.x, s.store.y);
  const Expr weight =
      select(is_valid(to), most_bits + s.weight(s.store.x, s.store.y), invalid_weight);
  s.output(Var("index")) = undef<uint32_t>();
  s.output(scatter(warp_size * s.store.y + s.store.x, rows * spec.words + to.row_of_both)) =
      gather(s.word(s.store.x, s.store.y),
             (weight << row_bits) | (cast<uint32_t>(to.row) & Expr(row_mask)));
  return s;
}

ProductSearchStages define_product_search(const ProductSearchInputs& in, const Spec& spec,
                                          int queries, int product_bits, const Machine& machine) {
  ProductSearchStages s;
  // Lane 4g + t has a quarter of a descriptor, and the results of row g of each product. Queries
  // and rows are numbered so that its results are neighbours: t picks one of each 4 queries to
  // store, and the lane's two results in each of a batch's four blocks are one group of rows.
  const int words = spec.words / 4;
  const Expr g = s.lane / 4, t = s.lane % 4;
  s.query_words(s.word, s.item, s.lane, s.tile) = in.queries(
      words * t + s.word, queries * s.tile + s.item / 4 * warp_size + 4 * g + s.item % 4);
  const Expr first_row = 4 * group_rows * s.batch;
  s.row_words(s.word, s.item, s.lane, s.batch) =
      in.rows.words(words * t + s.word, first_row + g / 2 * group_rows + 2 * s.item + g % 2);
  s.labels(s.item, s.lane, s.batch) = in.rows.labels(first_row + group_rows * t + s.item);

  Expr least;
  for (int block = 0; block < 4; ++block) {
    const auto query = [&](int half, int word, const Expr& at) -> Expr {
      return s.query_words(word, s.item / 2 * 2 + half, at, s.tile);
    };
    const auto row = [&](int word, const Expr& at) -> Expr {
      return s.row_words(word, block, at, s.batch);
    };
    const auto [counts, scale_bits] = shared_bits(query, row, words, product_bits, s.lane, machine);
    // Knowing this factor, LLVM would merge it into the 64-bit shift that takes a count out of the
    // product's results, which leaves three instructions in place of one multiply-add.
    const Expr factor = pinned(Expr(~0U << (row_bits + 1 - scale_bits)), s.lane, machine);
    for (int j = 0; j < 2; ++j) {
      const Expr count = select(s.item % 2 == 0, counts[j], counts[2 + j]);
      const Expr candidate = s.labels(2 * block + j, s.lane, s.batch) + count * factor;
      least = least.defined() ? min(least, candidate) : candidate;
    }
  }
  s.least(s.item, s.lane, s.tile, s.batch) = least;

  const Expr batches = in.chunk_rows / (4 * group_rows);
  s.batches = RDom(0, batches, "batches");
  const Expr none = UInt(32).max();
  s.nearest(s.item, s.lane, s.tile, s.chunk) = {none, none};
  const Tuple so_far = s.nearest(s.item, s.lane, s.tile, s.chunk);
  const Expr next = s.least(s.item, s.lane, s.tile, s.chunk * batches + s.batches);
  s.nearest(s.item, s.lane, s.tile, s.chunk) = {min(so_far[0], next),
                                                min(so_far[1], max(so_far[0], next))};

  const auto own = [&](const Expr& at) {
    const Tuple both = s.nearest(s.item, at, s.tile, s.chunk);
    return TwoLeast{both[0], both[1]};
  };
  const TwoLeast all = two_least_across(own, 4, s.lane, machine);
  s.combined(s.item, s.lane, s.tile, s.chunk) = {all.best, all.second};

  s.output(Var("query"), s.chunk) = {undef<uint32_t>(), undef<uint32_t>()};
  const OutputImageParam table = s.output.output_buffers()[0];
  s.store = RDom(0, queries / warp_size, 0, warp_size, 0, table.width() / queries, 0,
                 table.height(), "store");
  const auto& [round, lane, tile, chunk] = std::tie(s.store.x, s.store.y, s.store.z, s.store.w);
  std::array<std::vector<Expr>, 2> choices;
  for (int i = 0; i < 4; ++i) {
    const Tuple both = s.combined(4 * round + i, lane, tile, chunk);
    for (int k = 0; k < 2; ++k) choices.at(k).push_back(both[k]);
  }
  s.output(queries * tile + warp_size * round + lane, chunk) = {mux(lane % 4, choices[0]),
                                                                mux(lane % 4, choices[1])};
  return s;
}

GroupMergeStages define_group_merge(const GroupMergeInputs& in, const Spec& spec,
                                    const Machine& machine) {
  GroupMergeStages s;
  const auto stage = [&](const std::string& name, const Tuple& value) {
    Func func(name);
    func(s.lane, s.warp) = value;
    return s.in_registers.emplace_back(func);
  };
  constexpr int queries_in_a_warp = warp_size / group_rows;
  const Expr query = queries_in_a_warp * s.warp + s.lane / group_rows;
  const Expr member = s.lane % group_rows;
  const Expr none = UInt(32).max();

  const Expr chunks = in.best.height();
  s.chunks = RDom(0, (chunks + group_rows - 1) / group_rows, "chunks");
  const Expr chunk = group_rows * s.chunks + member;
  const auto read = [&](const ImageParam& table) {
    return select(chunk < chunks, table(query, safe_index(chunk, chunks)), none);
  };
  s.own(s.lane, s.warp) = {none, none};
  const auto own = [&](const Expr& at) {
    return TwoLeast{s.own(at, s.warp)[0], s.own(at, s.warp)[1]};
  };
  const TwoLeast next = own(s.lane).with({read(in.best), read(in.second)});
  s.own(s.lane, s.warp) = {next.best, next.second};
  const TwoLeast all = two_least_across(own, group_rows, s.lane, machine);
  const Func groups = stage("groups", {all.best, all.second});

  // Each lane takes one row of the nearest group.
  const Expr nearest = groups(s.lane, s.warp)[0];
  const Expr nearest_row = cast<int>(nearest & Expr(row_mask));
  const Expr row =
      safe_index(nearest_row / group_rows * group_rows + member, in.rows.labels.width());
  const Expr shared = sum_of(spec.words, [&](int word) {
    return machine.run(instructions::count_bits,
                       {in.queries.words(word, query) & in.rows.words(word, row)});
  });
  const Expr candidate = in.rows.labels(row) - (shared << (row_bits + 1));
  const Func neighbour = stage("neighbour", Tuple(select(row == nearest_row, none, candidate)));
  const LaneValue own_neighbour = [&](const Expr& at) -> Expr { return neighbour(at, s.warp); };
  const auto lesser = [](const Expr& a, const Expr& b) { return min(a, b); };
  const Expr second = min(groups(s.lane, s.warp)[1],
                          combine_across(own_neighbour, group_rows, lesser, machine)(s.lane));

  const Expr query_weight = cast<int>(in.queries.labels(query) >> row_bits);
  const auto distance_of = [&](const Expr& key) {
    const Expr value = cast<int>(key >> row_bits);
    return select(value == invalid_weight, absent, value + query_weight - 2 * most_bits);
  };
  const Func two = stage("two_nearest", {nearest_row, distance_of(nearest), distance_of(second)});

  // All of a query's lanes store its verdict, which is the same in each.
  s.store = RDom(0, warp_size, 0, in.best.width() / queries_in_a_warp, "store");
  const Expr stored = queries_in_a_warp * s.store.y + s.store.x / group_rows;
  const Tuple found = two(s.store.x, s.store.y);
  const Expr is_valid = (in.queries.labels(stored) >> row_bits) != invalid_weight;
  s.output(Var("query")) = {undef<int>(), undef<int>(), undef<int>()};
  s.output(stored) = verdict({stored, is_valid, found[0], found[1], found[2]}, in.ratio, in.reverse,
                             in.cross_check);
  return s;
}

}  // namespace sylvite::match
