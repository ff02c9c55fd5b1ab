/* Joins any number of tensors along an axis. See docs/concat.md. */
#ifndef SYLVITE_CONCAT_H
#define SYLVITE_CONCAT_H

#include "sylvite/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The `count` arrays, at least one, have one type, and one shape but for `axis`, which counts from
   the end if negative. Any may be empty. Writes the result's extents, one for each dimension. */
sylvite_status sylvite_concat_shape(const sylvite_tensor* arrays, size_t count, int axis,
                                    int64_t* shape);

/* Copies bit for bit. Every tensor may have any strides. Needs no workspace. */
sylvite_status sylvite_concat(sylvite_context* context, const sylvite_tensor* arrays, size_t count,
                              int axis, const sylvite_tensor* out, sylvite_call* call);

#ifdef __cplusplus
}
#endif

#endif
