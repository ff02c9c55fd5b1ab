/* The mean of each sample and its neighbours along a row. */
#ifndef SYLVITE_SKELETON_H
#define SYLVITE_SKELETON_H

#include "sylvite/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* `x` and `y` are float32[rows, columns], with any strides and at most 65,535 rows. A mean takes
   `radius` (0 to 1,000) samples from each side, and the row's end repeats. */
sylvite_status sylvite_skeleton(sylvite_context* context, const sylvite_tensor* x,
                                const sylvite_tensor* y, int radius, sylvite_call* call);

#ifdef __cplusplus
}
#endif

#endif
