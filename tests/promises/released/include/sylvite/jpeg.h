/* JPEG compression distortion: images as libjpeg-turbo would save and reopen them. */
#ifndef SYLVITE_JPEG_H
#define SYLVITE_JPEG_H

#include "sylvite/core.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sylvite_subsampling {
  SYLVITE_SUBSAMPLING_420 = 0,
  SYLVITE_SUBSAMPLING_422 = 1,
  SYLVITE_SUBSAMPLING_444 = 2
} sylvite_subsampling;

typedef enum sylvite_layout {
  SYLVITE_LAYOUT_DEFAULT = 0, /* NHWC for the images; the images' for the output. */
  SYLVITE_NHWC = 1,
  SYLVITE_NCHW = 2
} sylvite_layout;

typedef enum sylvite_region_format {
  SYLVITE_REGION_XYWH = 0,   /* x, y, width, height */
  SYLVITE_REGION_CORNERS = 1 /* x0, y0, x1, y1; the second corner lies just outside */
} sylvite_region_format;

/* Start from all zeros and set `quality` or `qualities`. Values in host memory are refused when
   out of range; values in device memory are clamped. */
typedef struct sylvite_jpeg_options {
  int quality;                     /* 1 to 100, for every image. */
  const sylvite_tensor* qualities; /* Or int32[N], one for each. */
  sylvite_subsampling subsampling; /* Has no effect on grey images. */
  sylvite_layout layout;
  sylvite_layout out_layout;
  /* Optional int32[N, 4]. A region is treated as a picture of its own and written at the
     output's origin; the rest of the output is zero. */
  const sylvite_tensor* regions;
  sylvite_region_format region_format;
} sylvite_jpeg_options;

/* `images` is a batch (rank 4), one image (rank 3) or one grey image (rank 2), with 1 or 3
   channels and any strides. It is uint8; int8, offset by 128; or float16 or float32 on 0 to 1.
   `output` has its type and size, and must not overlap it. */
sylvite_status sylvite_jpeg_distort(sylvite_context* context, const sylvite_tensor* images,
                                    const sylvite_tensor* output,
                                    const sylvite_jpeg_options* options, sylvite_call* call);

#ifdef __cplusplus
}
#endif

#endif
