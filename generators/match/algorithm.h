// Exact two-nearest-neighbour matching of binary descriptors, in four steps.
#pragma once

#include <Halide.h>

#include "generators/compiler/machine.h"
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
  Halide::ImageParam queries, rows;  // Packed.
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

SearchStages define_search(const SearchInputs& inputs, const Spec& spec, int adders,
                           const Machine& machine);

struct MergeInputs {
  Halide::ImageParam best, second;  // query, chunk
  Halide::Expr chunk_rows;
  Halide::ImageParam query_absent;  // That column of the packed queries.
  // A match is kept if best × denominator < second × numerator + slack.
  Halide::Expr numerator, denominator, slack;
  Halide::ImageParam reverse;  // Each row's nearest query.
  Halide::Expr cross_check;
};

struct MergeStages {
  Halide::Var query{"query"};
  Halide::Func merged{"merged"};   // The nearest row, its distance, and the next distance.
  Halide::Func output{"verdict"};  // The nearest row, its distance, and 1 if it is kept, else 0.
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
