/* Prints the size of every released struct, the place and size of its members, and the value of
   every released constant. Today's headers must print what the released ones do. */
#include <stddef.h>
#include <stdio.h>
#include <sylvite/sylvite.h>

/* NOLINTBEGIN(bugprone-sizeof-expression): some members are pointers to structs. */
#define STRUCT(type) printf("%s has %zu bytes\n", #type, sizeof(type))
#define MEMBER(type, member) \
  printf("  %s has %zu at %zu\n", #member, sizeof(((type*)NULL)->member), offsetof(type, member))
#define CONSTANT(name) printf("%s is %d\n", #name, (int)(name))

static void print_structs(void) {
  STRUCT(sylvite_bias_act_options);
  MEMBER(sylvite_bias_act_options, act);
  MEMBER(sylvite_bias_act_options, dim);
  MEMBER(sylvite_bias_act_options, alpha);
  MEMBER(sylvite_bias_act_options, gain);
  MEMBER(sylvite_bias_act_options, clamp);
  STRUCT(sylvite_device);
  MEMBER(sylvite_device, backend);
  MEMBER(sylvite_device, id);
  MEMBER(sylvite_device, name);
  MEMBER(sylvite_device, architecture);
  MEMBER(sylvite_device, is_gpu);
  MEMBER(sylvite_device, memory_bytes);
  MEMBER(sylvite_device, max_block_threads);
  MEMBER(sylvite_device, max_shared_bytes);
  STRUCT(sylvite_tensor);
  MEMBER(sylvite_tensor, data);
  MEMBER(sylvite_tensor, byte_offset);
  MEMBER(sylvite_tensor, location);
  MEMBER(sylvite_tensor, dtype);
  MEMBER(sylvite_tensor, rank);
  MEMBER(sylvite_tensor, shape);
  MEMBER(sylvite_tensor, strides);
  STRUCT(sylvite_call);
  MEMBER(sylvite_call, action);
  MEMBER(sylvite_call, workspace);
  MEMBER(sylvite_call, workspace_capacity);
  MEMBER(sylvite_call, allocate_workspace);
  MEMBER(sylvite_call, allocator_state);
  MEMBER(sylvite_call, variants);
  MEMBER(sylvite_call, workspace_bytes);
  MEMBER(sylvite_call, explanation);
  STRUCT(sylvite_padding);
  MEMBER(sylvite_padding, x0);
  MEMBER(sylvite_padding, x1);
  MEMBER(sylvite_padding, y0);
  MEMBER(sylvite_padding, y1);
  STRUCT(sylvite_filtered_lrelu_options);
  MEMBER(sylvite_filtered_lrelu_options, fu);
  MEMBER(sylvite_filtered_lrelu_options, fd);
  MEMBER(sylvite_filtered_lrelu_options, up);
  MEMBER(sylvite_filtered_lrelu_options, down);
  MEMBER(sylvite_filtered_lrelu_options, padding);
  MEMBER(sylvite_filtered_lrelu_options, gain);
  MEMBER(sylvite_filtered_lrelu_options, slope);
  MEMBER(sylvite_filtered_lrelu_options, clamp);
  MEMBER(sylvite_filtered_lrelu_options, flip_filter);
  STRUCT(sylvite_jpeg_options);
  MEMBER(sylvite_jpeg_options, quality);
  MEMBER(sylvite_jpeg_options, qualities);
  MEMBER(sylvite_jpeg_options, subsampling);
  MEMBER(sylvite_jpeg_options, layout);
  MEMBER(sylvite_jpeg_options, out_layout);
  MEMBER(sylvite_jpeg_options, regions);
  MEMBER(sylvite_jpeg_options, region_format);
  STRUCT(sylvite_detect_options);
  MEMBER(sylvite_detect_options, threshold);
  STRUCT(sylvite_latch_table);
  MEMBER(sylvite_latch_table, rows);
  MEMBER(sylvite_latch_table, triplets);
  STRUCT(sylvite_latch_options);
  MEMBER(sylvite_latch_options, mode);
  MEMBER(sylvite_latch_options, table);
  STRUCT(sylvite_match_options);
  MEMBER(sylvite_match_options, ratio);
  MEMBER(sylvite_match_options, cross_check);
  STRUCT(sylvite_sort_options);
  MEMBER(sylvite_sort_options, descending);
  MEMBER(sylvite_sort_options, low_bit);
  MEMBER(sylvite_sort_options, high_bit);
  STRUCT(sylvite_upfirdn2d_options);
  MEMBER(sylvite_upfirdn2d_options, filter);
  MEMBER(sylvite_upfirdn2d_options, up_x);
  MEMBER(sylvite_upfirdn2d_options, up_y);
  MEMBER(sylvite_upfirdn2d_options, down_x);
  MEMBER(sylvite_upfirdn2d_options, down_y);
  MEMBER(sylvite_upfirdn2d_options, padding);
  MEMBER(sylvite_upfirdn2d_options, flip_filter);
  MEMBER(sylvite_upfirdn2d_options, gain);
  MEMBER(sylvite_upfirdn2d_options, centered);
}
/* NOLINTEND(bugprone-sizeof-expression) */

static void print_constants(void) {
  CONSTANT(SYLVITE_ACT_LINEAR);
  CONSTANT(SYLVITE_ACT_RELU);
  CONSTANT(SYLVITE_ACT_LRELU);
  CONSTANT(SYLVITE_ACT_TANH);
  CONSTANT(SYLVITE_ACT_SIGMOID);
  CONSTANT(SYLVITE_ACT_ELU);
  CONSTANT(SYLVITE_ACT_SELU);
  CONSTANT(SYLVITE_ACT_SOFTPLUS);
  CONSTANT(SYLVITE_ACT_SWISH);
  CONSTANT(SYLVITE_OK);
  CONSTANT(SYLVITE_INVALID_ARGUMENT);
  CONSTANT(SYLVITE_UNAVAILABLE);
  CONSTANT(SYLVITE_LIMIT_EXCEEDED);
  CONSTANT(SYLVITE_WORKSPACE_TOO_SMALL);
  CONSTANT(SYLVITE_OUT_OF_MEMORY);
  CONSTANT(SYLVITE_DEVICE_ERROR);
  CONSTANT(SYLVITE_INTERNAL_ERROR);
  CONSTANT(SYLVITE_CPU);
  CONSTANT(SYLVITE_CUDA);
  CONSTANT(SYLVITE_OPENCL);
  CONSTANT(SYLVITE_METAL);
  CONSTANT(SYLVITE_UINT8);
  CONSTANT(SYLVITE_INT8);
  CONSTANT(SYLVITE_UINT16);
  CONSTANT(SYLVITE_INT16);
  CONSTANT(SYLVITE_UINT32);
  CONSTANT(SYLVITE_INT32);
  CONSTANT(SYLVITE_UINT64);
  CONSTANT(SYLVITE_INT64);
  CONSTANT(SYLVITE_FLOAT16);
  CONSTANT(SYLVITE_BFLOAT16);
  CONSTANT(SYLVITE_FLOAT32);
  CONSTANT(SYLVITE_FLOAT64);
  CONSTANT(SYLVITE_MAX_RANK);
  CONSTANT(SYLVITE_RUN);
  CONSTANT(SYLVITE_PLAN);
  CONSTANT(SYLVITE_WARM_UP);
  CONSTANT(SYLVITE_SUBSAMPLING_420);
  CONSTANT(SYLVITE_SUBSAMPLING_422);
  CONSTANT(SYLVITE_SUBSAMPLING_444);
  CONSTANT(SYLVITE_LAYOUT_DEFAULT);
  CONSTANT(SYLVITE_NHWC);
  CONSTANT(SYLVITE_NCHW);
  CONSTANT(SYLVITE_REGION_XYWH);
  CONSTANT(SYLVITE_REGION_CORNERS);
  CONSTANT(SYLVITE_LATCH_MAX_BITS);
  CONSTANT(SYLVITE_LATCH_PYRAMID);
  CONSTANT(SYLVITE_LATCH_UPRIGHT);
  CONSTANT(SYLVITE_LATCH_OPENCV);
}

int main(void) {
  print_structs();
  print_constants();
  return 0;
}
