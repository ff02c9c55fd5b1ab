/* Prepared filters, for upfirdn2d and filtered_lrelu. */
#ifndef SYLVITE_FILTER_H
#define SYLVITE_FILTER_H

#include "sylvite/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A copy of a filter's taps, with what is known of them: whether they are separable, symmetric or
   of low rank. It never changes, so any number of threads and streams may use it at once. */
typedef struct sylvite_filter sylvite_filter;

/* `taps` is finite float32: [n], applied along both axes, or [height, width]. Creating a filter
   waits for the context's stream; using it never does. Any context can use it, but one on another
   device may copy the taps in each call. Destroy it before `context`. */
sylvite_status sylvite_filter_create(sylvite_context* context, const sylvite_tensor* taps,
                                     sylvite_filter** filter);

/* Takes NULL too. */
void sylvite_filter_destroy(sylvite_filter* filter);

/* Zeros around the upsampled plane: left, right, top and bottom. Negative values crop. */
typedef struct sylvite_padding {
  int x0, x1, y0, y1;
} sylvite_padding;

#ifdef __cplusplus
}
#endif

#endif
