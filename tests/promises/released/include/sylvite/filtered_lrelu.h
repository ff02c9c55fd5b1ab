/* StyleGAN3's alias-free activation: bias, upsampling, leaky ReLU, clamp and downsampling. */
#ifndef SYLVITE_FILTERED_LRELU_H
#define SYLVITE_FILTERED_LRELU_H

#include "sylvite/filter.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Start from sylvite_filtered_lrelu_defaults(). Derivatives take the forward options too. */
typedef struct sylvite_filtered_lrelu_options {
  const sylvite_filter* fu; /* NULL is a single 1. */
  const sylvite_filter* fd;
  int up, down;
  sylvite_padding padding;
  double gain;     /* Above 0. */
  double slope;    /* 0 or more. */
  double clamp;    /* 0 or more; infinity for none. */
  int flip_filter; /* Correlate, not convolve. */
} sylvite_filtered_lrelu_options;

/* No filters, padding or clamp; factors of 1, a gain of sqrt(2) and a slope of 0.2. */
sylvite_filtered_lrelu_options sylvite_filtered_lrelu_defaults(void);

/* `signs_shape` may be NULL. */
sylvite_status sylvite_filtered_lrelu_shapes(const int64_t x_shape[4],
                                             const sylvite_filtered_lrelu_options* options,
                                             int64_t y_shape[4], int64_t signs_shape[4]);

/* `x` and `y` are [N, C, H, W] with any strides, and `b` is [C] or NULL, all of one floating-point
   type. `signs`, if not NULL, receives what the derivatives need: two bits for each upsampled
   sample, in a private layout, as a dense int32 or uint32 tensor. */
sylvite_status sylvite_filtered_lrelu(sylvite_context* context, const sylvite_tensor* x,
                                      const sylvite_tensor* b, const sylvite_tensor* y,
                                      const sylvite_tensor* signs,
                                      const sylvite_filtered_lrelu_options* options,
                                      sylvite_call* call);

/* The gradient of x from that of y. The gradient of b is the sum of `dx` over N, H and W. */
sylvite_status sylvite_filtered_lrelu_backward(sylvite_context* context, const sylvite_tensor* dy,
                                               const sylvite_tensor* signs,
                                               const sylvite_tensor* dx,
                                               const sylvite_filtered_lrelu_options* options,
                                               sylvite_call* call);

/* The change of y for a change of x. This and the backward pass are each other's gradient, which
   gives derivatives of any order. */
sylvite_status sylvite_filtered_lrelu_tangent(sylvite_context* context, const sylvite_tensor* dx,
                                              const sylvite_tensor* signs, const sylvite_tensor* dy,
                                              const sylvite_filtered_lrelu_options* options,
                                              sylvite_call* call);

#ifdef __cplusplus
}
#endif

#endif
