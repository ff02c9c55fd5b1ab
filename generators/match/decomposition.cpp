#include "generators/match/decomposition.h"

#include "generators/primitives/hamming.h"
#include "generators/primitives/polyphase.h"
#include "generators/primitives/zero_padding.h"

namespace sylvite::match {

using namespace Halide;

PackStages define_pack(const PackInputs& in, const Spec& spec) {
  PackStages s;
  const Expr row = safe_index(s.row, in.descriptors.height());
  const Expr length = in.descriptors.width();
  s.words(s.word, s.row) = sum_of(4, [&](int i) {
    const Expr byte = 4 * s.word + i;
    const Expr value = cast<uint32_t>(in.descriptors(safe_index(byte, length), row));
    return select(is_index(byte, length), value, 0) * (1 << (8 * i));
  });
  Words words(spec.words);
  for (int word = 0; word < spec.words; ++word) words[word] = s.words(word, s.row);
  const Expr valid =
      s.row < in.rows && (in.has_valid == 0 || in.valid(safe_index(s.row, in.valid.width())) != 0);

  Words packed = adder_terms(words);
  packed.push_back(cast<uint32_t>(select(valid, 0, absent)));
  s.output(s.word, s.row) = mux(s.word, packed);
  return s;
}

SearchStages define_search(const SearchInputs& in, const Spec& spec, int adders,
                           const Machine& machine) {
  SearchStages s;
  s.query_words(s.word, s.query) = in.queries(s.word, s.query);
  s.row_words(s.word, s.row) = in.rows(s.word, s.row);

  // The rounding changes nothing, but tells Halide that the loop has no tail.
  s.in_chunk = RDom(0, in.chunk_rows / chunk_step * chunk_step, "in_chunk");
  const Expr row = s.chunk * in.chunk_rows + s.in_chunk;
  Words a(spec.terms());
  Words b(spec.terms());
  for (int word = 0; word < spec.terms(); ++word) {
    a[word] = s.query_words(word, s.query);
    b[word] = s.row_words(word, row);
  }
  // The distance is added to this, which holds the row and, if that is invalid, `absent`.
  const Expr label = (s.row_words(spec.terms(), row) << row_bits) | cast<uint32_t>(s.in_chunk);
  const Expr candidate = hamming_distance(a, b, adders, row_bits, label, machine);

  const Expr none = UInt(32).max();
  s.nearest(s.query, s.chunk) = {none, none};
  const Tuple so_far = s.nearest(s.query, s.chunk);
  s.nearest(s.query, s.chunk) = {min(so_far[0], candidate),
                                 min(so_far[1], max(so_far[0], candidate))};
  s.output(s.query, s.chunk) = s.nearest(s.query, s.chunk);
  return s;
}

Tuple verdict(const Nearest& nearest, const formula::Ratio& ratio, const ImageParam& reverse,
              const Expr& cross_check) {
  const Expr found = nearest.best < absent && nearest.query_is_valid;
  const Expr distinct = formula::passes_ratio_test(nearest.best, nearest.second, ratio);
  const Expr mutual =
      cross_check == 0 || reverse(safe_index(nearest.row, reverse.width())) == nearest.query;
  return {nearest.row, nearest.best, select(found && distinct && mutual, 1, 0)};
}

MergeStages define_merge(const MergeInputs& in) {
  MergeStages s;
  s.chunks = RDom(0, in.best.height(), "chunks");
  const Expr candidate = in.best(s.query, s.chunks);
  const Expr distance = cast<int>(candidate >> row_bits);
  const Expr next_distance = cast<int>(in.second(s.query, s.chunks) >> row_bits);
  const Expr candidate_row =
      s.chunks * in.chunk_rows + cast<int>(candidate & ((1 << row_bits) - 1));

  // Chunks come in order, so a tie stays with the lower row.
  s.merged(s.query) = {-1, absent, absent};
  const Tuple so_far = s.merged(s.query);
  s.merged(s.query) = {select(distance < so_far[1], candidate_row, so_far[0]),
                       min(so_far[1], distance),
                       min(so_far[2], next_distance, max(so_far[1], distance))};

  const Tuple merged = s.merged(s.query);
  s.output(s.query) =
      verdict({s.query, in.query_absent(s.query) == 0, merged[0], merged[1], merged[2]}, in.ratio,
              in.reverse, in.cross_check);
  return s;
}

CompactStages define_compact(const CompactInputs& in) {
  CompactStages s;
  const Expr last = in.kept.width() - 1;
  s.queries = RDom(0, last + 1, "queries");
  const Expr kept = in.kept(s.queries) != 0;
  const Expr kept_so_far = in.kept_so_far(s.queries);

  // Kept queries fill the list from its start and the others from its end, so no two stores race.
  const Expr place = select(kept, kept_so_far - 1, last - (s.queries - kept_so_far));
  s.matches(s.field, s.place) = undef<int>();
  s.matches(s.field, unsafe_promise_clamped(place, 0, last)) =
      select(kept, mux(s.field, {s.queries, in.row(s.queries), in.distance(s.queries)}), -1);
  // The last query also writes the count, which saves a GPU a launch.
  s.count() = undef<int>();
  s.count() = select(s.queries == last, kept_so_far, undef<int>());
  return s;
}

}  // namespace sylvite::match
