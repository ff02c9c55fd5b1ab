/* Upsampling, FIR filtering and downsampling of planes. */
#ifndef SYLVITE_UPFIRDN2D_H
#define SYLVITE_UPFIRDN2D_H

#include "sylvite/filter.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Start from sylvite_upfirdn2d_defaults(). */
typedef struct sylvite_upfirdn2d_options {
  const sylvite_filter* filter; /* NULL is a single 1. */
  int up_x, up_y, down_x, down_y;
  sylvite_padding padding;
  int flip_filter; /* Correlate, not convolve. */
  double gain;
  /* Adds the padding that keeps the picture in place, and multiplies the gain by up_x * up_y:
     StyleGAN3's filter2d, upsample2d and downsample2d. */
  int centered;
} sylvite_upfirdn2d_options;

/* Factors and gain of 1, and nothing else. */
sylvite_upfirdn2d_options sylvite_upfirdn2d_defaults(void);

sylvite_status sylvite_upfirdn2d_shape(const int64_t x_shape[4],
                                       const sylvite_upfirdn2d_options* options,
                                       int64_t y_shape[4]);

/* `x` and `y` are [N, C, H, W] with any strides, of one floating-point type. */
sylvite_status sylvite_upfirdn2d(sylvite_context* context, const sylvite_tensor* x,
                                 const sylvite_tensor* y, const sylvite_upfirdn2d_options* options,
                                 sylvite_call* call);

/* The gradient of x from that of y, given the forward options. Its own gradient is
   sylvite_upfirdn2d. */
sylvite_status sylvite_upfirdn2d_backward(sylvite_context* context, const sylvite_tensor* dy,
                                          const sylvite_tensor* dx,
                                          const sylvite_upfirdn2d_options* options,
                                          sylvite_call* call);

#ifdef __cplusplus
}
#endif

#endif
