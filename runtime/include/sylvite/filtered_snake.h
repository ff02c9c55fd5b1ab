/* BigVGAN's anti-aliased activation: upsample by two, add sin²(alpha v) / beta, and downsample.
   docs/filtered_snake.md has the arithmetic. */
#ifndef SYLVITE_FILTERED_SNAKE_H
#define SYLVITE_FILTERED_SNAKE_H

#include "sylvite/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* `x` and `y` are [batch, channels, length] of one floating-point type, with any strides and a
   length of 1 or more. `alpha` and `beta` are [channels], of that type, or both float32 beside a
   16-bit one. If `beta` is NULL it is `alpha`. With `logscale`, both are exponentiated first. `fu`
   and `fd` are dense float32[12], or NULL for BigVGAN's filter. */
sylvite_status sylvite_filtered_snake(sylvite_context* context, const sylvite_tensor* x,
                                      const sylvite_tensor* alpha, const sylvite_tensor* beta,
                                      const sylvite_tensor* fu, const sylvite_tensor* fd,
                                      const sylvite_tensor* y, int logscale, sylvite_call* call);

/* The gradients, each with the type and shape of its argument, from that of y. They are the same
   from run to run. If `beta` is NULL, so is `dbeta`, and `dalpha` has both parts. */
sylvite_status sylvite_filtered_snake_backward(sylvite_context* context, const sylvite_tensor* dy,
                                               const sylvite_tensor* x, const sylvite_tensor* alpha,
                                               const sylvite_tensor* beta, const sylvite_tensor* fu,
                                               const sylvite_tensor* fd, const sylvite_tensor* dx,
                                               const sylvite_tensor* dalpha,
                                               const sylvite_tensor* dbeta, int logscale,
                                               sylvite_call* call);

#ifdef __cplusplus
}
#endif

#endif
