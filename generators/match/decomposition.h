// Matching without a matrix of distances. The formula in algorithm.h is
//
//   distance(i, j) = popcount(a[i] ^ b[j])
//   best(i), second(i) = the two least distance(i, j) over all j, with ties to the lower j
//   keep i if best(i) < ratio × second(i), and list the kept ones in order
//
// The two least values of a set are among the two least of each of its parts. So `b` is cut into
// chunks that are searched independently, and the formula becomes four steps. A row of `a` is
// called a query.
//
//   pack     Pads each descriptor to whole words, and does the part of the Hamming distance that
//            needs only one descriptor. An invalid row gets `absent` to add to its distances.
//   search   Finds each query's two least candidates in each chunk. A candidate is one integer,
//            (distance << row_bits) | row, so `min` both compares distances and breaks ties.
//   merge    Finds the two least over the chunks, and applies the tests. For a cross-check, the
//            driver first runs search and merge with the two sets exchanged.
//   compact  Lists the kept queries. A prefix sum of the kept flags gives each its place.
#pragma once

#include <Halide.h>

#include "generators/compiler/machine.h"
#include "generators/match/algorithm.h"
#include "generators/match/spec.h"

namespace sylvite::match {

struct PackInputs {
  Halide::ImageParam descriptors;  // byte, row
  Halide::ImageParam valid;
  Halide::Expr has_valid;
  Halide::Expr rows;  // The output's rows from here on are invalid.
};

struct PackStages {
  Halide::Var word{"word"}, row{"row"};
  Halide::Func words{"words"};
  Halide::Func output{"packed_rows"};
};

PackStages define_pack(const PackInputs& inputs, const Spec& spec);

struct SearchInputs {
  Halide::ImageParam queries, rows;  // As the pack step wrote them.
  Halide::Expr chunk_rows;
};

struct SearchStages {
  Halide::Var word{"word"}, query{"query"}, row{"row"}, chunk{"chunk"};
  Halide::Func query_words{"query_words"};
  Halide::Func row_words{"row_words"};
  Halide::Func nearest{"nearest"};  // The least candidate, and the next.
  Halide::Func output{"chunk_nearest"};
  Halide::RDom in_chunk;
};

// For `adders`, see generators/primitives/hamming.h.
SearchStages define_search(const SearchInputs& inputs, const Spec& spec, int adders,
                           const Machine& machine);

struct MergeInputs {
  Halide::ImageParam best, second;  // query, chunk
  Halide::Expr chunk_rows;
  Halide::ImageParam query_absent;  // The packed queries' last word: 0, or `absent`.
  formula::Ratio ratio;
  Halide::ImageParam reverse;  // Each row's nearest query.
  Halide::Expr cross_check;
};

struct Nearest {
  Halide::Expr query, query_is_valid;
  Halide::Expr row, best, second;  // A distance to no row is `absent`.
};

// The nearest row, its distance, and 1 if the match is kept, else 0.
Halide::Tuple verdict(const Nearest& nearest, const formula::Ratio& ratio,
                      const Halide::ImageParam& reverse, const Halide::Expr& cross_check);

struct MergeStages {
  Halide::Var query{"query"};
  Halide::Func merged{"merged"};  // The nearest row, its distance, and the next distance.
  Halide::Func output{"verdict"};
  Halide::RDom chunks;
};

MergeStages define_merge(const MergeInputs& inputs);

struct CompactInputs {
  Halide::ImageParam row, distance, kept;
  Halide::ImageParam kept_so_far;  // The inclusive prefix sum of `kept`.
};

struct CompactStages {
  Halide::Var field{"field"}, place{"place"};
  Halide::Func matches{"listed"};
  Halide::Func count{"counted"};
  Halide::RDom queries;
};

CompactStages define_compact(const CompactInputs& inputs);

}  // namespace sylvite::match
