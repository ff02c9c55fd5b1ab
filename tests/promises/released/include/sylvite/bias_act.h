/* Bias, activation, gain and clamp in one pass, and the derivatives. */
#ifndef SYLVITE_BIAS_ACT_H
#define SYLVITE_BIAS_ACT_H

#include "sylvite/core.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sylvite_activation {
  SYLVITE_ACT_LINEAR = 0,
  SYLVITE_ACT_RELU = 1,
  SYLVITE_ACT_LRELU = 2,
  SYLVITE_ACT_TANH = 3,
  SYLVITE_ACT_SIGMOID = 4,
  SYLVITE_ACT_ELU = 5,
  SYLVITE_ACT_SELU = 6,
  SYLVITE_ACT_SOFTPLUS = 7,
  SYLVITE_ACT_SWISH = 8
} sylvite_activation;

/* Start from sylvite_bias_act_defaults(). Derivatives take the forward options too. */
typedef struct sylvite_bias_act_options {
  sylvite_activation act;
  int dim;      /* The dimension of x that b runs along. */
  double alpha; /* The slope of lrelu. The other activations ignore it. */
  double gain;
  double clamp; /* 0 or more; infinity for none. */
} sylvite_bias_act_options;

/* dim 1 and no clamp. Alpha is 0.2 for lrelu, else 0; the gain is sqrt(2) for relu, lrelu and
   swish, else 1. */
sylvite_bias_act_options sylvite_bias_act_defaults(sylvite_activation act);

/* y = clamp(gain * act(x + b)). `b` has rank 1, or is NULL. The other tensors of these functions
   share one shape, of any rank, and have any strides. All are of one floating-point type. */
sylvite_status sylvite_bias_act(sylvite_context* context, const sylvite_tensor* x,
                                const sylvite_tensor* b, const sylvite_tensor* y,
                                const sylvite_bias_act_options* options, sylvite_call* call);

/* dx = dy * y'(x). The gradient of b is the sum of `dx` over the other dimensions. */
sylvite_status sylvite_bias_act_backward(sylvite_context* context, const sylvite_tensor* x,
                                         const sylvite_tensor* b, const sylvite_tensor* dy,
                                         const sylvite_tensor* dx,
                                         const sylvite_bias_act_options* options,
                                         sylvite_call* call);

/* The same from the result, so that x need not be kept: for linear, relu and lrelu, with a gain
   above 0 and an alpha of 0 or more. A result that was rounded up to the clamp counts as clamped.
   Unclamped linear ignores the values of `y`, so `dy` may stand in for it. */
sylvite_status sylvite_bias_act_backward_from_output(
    sylvite_context* context, const sylvite_tensor* y, const sylvite_tensor* dy,
    const sylvite_tensor* dx, const sylvite_bias_act_options* options, sylvite_call* call);

/* result = dy * ddx * y''(x): the gradient of x through the backward pass, where `ddx` is the
   gradient of its dx. It is zero for linear, relu and lrelu. */
sylvite_status sylvite_bias_act_double_backward(sylvite_context* context, const sylvite_tensor* x,
                                                const sylvite_tensor* b, const sylvite_tensor* dy,
                                                const sylvite_tensor* ddx,
                                                const sylvite_tensor* result,
                                                const sylvite_bias_act_options* options,
                                                sylvite_call* call);

#ifdef __cplusplus
}
#endif

#endif
