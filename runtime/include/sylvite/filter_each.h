/* Filtering with a filter for each image, and a choice of edges. See docs/upfirdn2d.md. */
#ifndef SYLVITE_FILTER_EACH_H
#define SYLVITE_FILTER_EACH_H

#include "sylvite/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What lies to the left of a row a b c. */
typedef enum sylvite_edges {
  SYLVITE_EDGES_ZEROS = 0,   /* 0 0 | a b c */
  SYLVITE_EDGES_REFLECT = 1, /* c b | a b c */
  SYLVITE_EDGES_REPEAT = 2   /* a a | a b c */
} sylvite_edges;

/* x, y: float16, bfloat16 or float32 [N, C, H, W], with any strides.
   f:    float32 [N, taps_y, taps_x], at most 32 a side. A first stride of 0 shares one filter.
   `edges` is a sylvite_edges. It convolves, or correlates if `flip_filter` is not 0. */
sylvite_status sylvite_filter_each(sylvite_context* context, const sylvite_tensor* x,
                                   const sylvite_tensor* f, const sylvite_tensor* y, int32_t edges,
                                   int flip_filter, float gain, sylvite_call* call);

#ifdef __cplusplus
}
#endif

#endif
