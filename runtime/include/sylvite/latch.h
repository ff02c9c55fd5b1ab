/* Keypoints, and their LATCH descriptors. docs/latch.md has the definitions. */
#ifndef SYLVITE_LATCH_H
#define SYLVITE_LATCH_H

#include "sylvite/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Start from all zeros. */
typedef struct sylvite_detect_options {
  int threshold; /* FAST's, in grey levels from 1 to 255; 0 is the default, 8. */
} sylvite_detect_options;

/* `image` is uint8[H, W] with any strides, at most 65,535 a side and 2^28 pixels. `keypoints` is
   float32[N, 4], N >= 1. It gets the strongest corners, strongest first, as x, y, size and angle
   in degrees; rows that are left over are NaN. `count`, one int32, gets the number of corners.
   Every device gives the same result. `options` may be NULL. */
sylvite_status sylvite_detect(sylvite_context* context, const sylvite_tensor* image,
                              const sylvite_tensor* keypoints, const sylvite_tensor* count,
                              const sylvite_detect_options* options, sylvite_call* call);

/* Start from all zeros. */
typedef struct sylvite_detect_within_options {
  int threshold; /* As above. */
  int spread;    /* If not 0, the regions of an 8 x 8 grid take turns to give their strongest. */
} sylvite_detect_within_options;

/* As sylvite_detect, but no keypoint's nearest pixel is 0 in `mask`, which is uint8[H, W] with any
   strides, or NULL for the whole image. */
sylvite_status sylvite_detect_within(sylvite_context* context, const sylvite_tensor* image,
                                     const sylvite_tensor* mask, const sylvite_tensor* keypoints,
                                     const sylvite_tensor* count,
                                     const sylvite_detect_within_options* options,
                                     sylvite_call* call);

enum { SYLVITE_LATCH_MAX_BITS = 512 };

/* A row for each bit: the offsets ax, ay, bx, by, cx, cy of three patches, from -24 to 24. */
typedef struct sylvite_latch_table {
  int rows;
  int8_t triplets[SYLVITE_LATCH_MAX_BITS][6];
} sylvite_latch_table;

/* Reads the contents of a table file. A refusal gives the line, and leaves `table` as it was. */
sylvite_status sylvite_latch_table_parse(const char* text, size_t size, sylvite_latch_table* table);

/* Fills `table` with sylvite's own. */
sylvite_status sylvite_latch_table_default(sylvite_latch_table* table);

typedef enum sylvite_latch_mode {
  SYLVITE_LATCH_PYRAMID = 0, /* The window turns and scales with the keypoint. */
  SYLVITE_LATCH_UPRIGHT = 1, /* The window as it lies; size and angle are ignored. */
  SYLVITE_LATCH_OPENCV = 2   /* Given OpenCV's table, its bytes; size is ignored. */
} sylvite_latch_mode;

/* Start from all zeros. */
typedef struct sylvite_latch_options {
  sylvite_latch_mode mode;
  /* In host memory; NULL for sylvite's own. The context keeps 4 KB on its device for each
     different table that it has seen, so only the first call with one copies it. */
  const sylvite_latch_table* table;
} sylvite_latch_options;

/* `image` is as above, or float32 in the upright mode, and `keypoints` is float32[N, 4].
   `descriptors` is uint8[N, B] with B from 1 to 64, and takes the table's first 8 B rows. `valid`
   is uint8[N]. A point too near the border, or not finite, gets 0 there and a row of zeros; the
   others get 1. All may have any strides. `options` may be NULL. */
sylvite_status sylvite_latch(sylvite_context* context, const sylvite_tensor* image,
                             const sylvite_tensor* keypoints, const sylvite_tensor* descriptors,
                             const sylvite_tensor* valid, const sylvite_latch_options* options,
                             sylvite_call* call);

#ifdef __cplusplus
}
#endif

#endif
