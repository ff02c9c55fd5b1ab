/* Exact matching of binary descriptors by Hamming distance. See docs/match.md. */
#ifndef SYLVITE_MATCH_H
#define SYLVITE_MATCH_H

#include "sylvite/core.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sylvite_match_options {
  /* A match is kept if its distance is below this share of the second nearest row's, or if there
     is no second. Above 0; INFINITY keeps every nearest row. */
  double ratio;
  /* If not 0, the row of a must also be the nearest to the row of b. */
  int cross_check;
} sylvite_match_options;

/* A ratio of 0.8, and no cross-check. */
sylvite_match_options sylvite_match_defaults(void);

/* For each row of a, finds the nearest of b; a tie goes to the lower index.
   a, b:             uint8 [rows, bytes], with 1 to 64 bytes and up to 2^24 rows.
   valid_a, valid_b: uint8 [rows], or NULL for all. Rows marked 0 are skipped.
   matches:          int32 [rows of a, 3]. The first `count` rows are the index in a, ascending, the
                     index in b and the distance. The rest are -1.
   count:            one int32. */
sylvite_status sylvite_match(sylvite_context* context, const sylvite_tensor* a,
                             const sylvite_tensor* b, const sylvite_tensor* valid_a,
                             const sylvite_tensor* valid_b, const sylvite_tensor* matches,
                             const sylvite_tensor* count, const sylvite_match_options* options,
                             sylvite_call* call);

#ifdef __cplusplus
}
#endif

#endif
