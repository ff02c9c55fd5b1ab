// A second decomposition of matching, for tensor cores. For bit strings,
//
//   distance(a, b) = weight(a) + weight(b) - 2 * popcount(a & b)
//
// and the last term, for all pairs, is a product of two matrices of bits. A query's own weight does
// not change which row is nearest, so a candidate is the integer
//
//   (most_bits + weight(b) - 2 * popcount(a & b)) << row_bits | row
//
// The product is so quick that comparing candidates would take most of the time. So the search
// compares each only once, to find the least of a group of 8 rows, and keeps the two least of
// those. The true second is the next group's least, or else lies in the nearest row's own group.
//
//   pack    Copies both sets into words, and gives each row a label: its candidate for a query of
//           zeros.
//   search  Finds each query's two least groups in each chunk.
//   merge   Finds the two least over the chunks, searches the nearest row's group, and applies the
//           tests.
#pragma once

#include <Halide.h>

#include <array>

#include "generators/compiler/machine.h"
#include "generators/match/decomposition.h"

namespace sylvite::match {

// The packed sets lie one after the other in one buffer: the words of all rows, and then the
// labels.
struct PackBothInputs {
  std::array<PackInputs, 2> sets;
  std::array<Halide::Expr, 2> padded_rows;
};

struct PackBothStages {
  Halide::Var lane{"lane"}, warp{"warp"};
  Halide::Func word{"word"};      // (lane, warp). Consecutive lanes have consecutive words.
  Halide::Func weight{"weight"};  // Of the lane's whole row.
  Halide::Func output{"packed_sets"};
  Halide::RDom store;  // (lane, warp)
};

PackBothStages define_pack_both(const PackBothInputs& inputs, const Spec& spec,
                                const Machine& machine);

struct PackedSet {
  Halide::ImageParam words;   // word, row
  Halide::ImageParam labels;  // row
};

struct ProductSearchInputs {
  Halide::ImageParam queries;  // word, row
  PackedSet rows;
  Halide::Expr chunk_rows;
};

struct ProductSearchStages {
  // A lane's `item` counts its queries within the warp's tile of them.
  Halide::Var word{"word"}, item{"item"}, lane{"lane"}, tile{"tile"}, batch{"batch"};
  Halide::Var chunk{"chunk"};
  Halide::Func query_words{"query_words"};  // (word, item, lane, tile)
  Halide::Func row_words{"batch_words"};    // (word, item, lane, batch): of four blocks of 8 rows.
  Halide::Func labels{"labels"};            // (item, lane, batch): of the lane's group.
  Halide::Func least{"least"};              // (item, lane, tile, batch)
  Halide::Func nearest{"nearest"};          // (item, lane, tile, chunk): the two least.
  Halide::Func combined{"combined"};        // The same, over the four lanes that share a query.
  Halide::Func output{"chunk_nearest"};     // (query, chunk)
  Halide::RDom batches;
  Halide::RDom store;  // (round, lane, tile, chunk)
};

// A warp takes `queries` queries, a multiple of 32. The product is of 1-bit or of 8-bit values.
ProductSearchStages define_product_search(const ProductSearchInputs& inputs, const Spec& spec,
                                          int queries, int product_bits, const Machine& machine);

struct GroupMergeInputs {
  Halide::ImageParam best, second;  // query, chunk
  PackedSet queries, rows;
  formula::Ratio ratio;
  Halide::ImageParam reverse;  // Each row's nearest query.
  Halide::Expr cross_check;
};

// Eight lanes share a query.
struct GroupMergeStages {
  Halide::Var lane{"lane"}, warp{"warp"};
  Halide::Func own{"own"};  // (lane, warp): the two least of every eighth chunk.
  std::vector<Halide::Func> in_registers;
  Halide::Func output{"verdict"};  // As MergeStages has it.
  Halide::RDom chunks, store;
};

GroupMergeStages define_group_merge(const GroupMergeInputs& inputs, const Spec& spec,
                                    const Machine& machine);

}  // namespace sylvite::match
