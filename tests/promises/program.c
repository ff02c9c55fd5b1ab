/* A C program of the first release: it calls every function, and checks each result. */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sylvite/sylvite.h>

static sylvite_context* context;
static int failures;

static void expect(int holds, const char* what, int line) {
  if (holds) return;
  ++failures;
  fprintf(stderr, "line %d: %s\n  latest error: %s\n", line, what, sylvite_last_error());
}

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) EXPECT((call) == SYLVITE_OK)

static sylvite_tensor list(void* data, sylvite_dtype dtype, int64_t length) {
  return sylvite_tensor_dense(data, SYLVITE_CPU, dtype, 1, &length);
}

static sylvite_tensor matrix(void* data, sylvite_dtype dtype, int64_t rows, int64_t columns) {
  const int64_t shape[] = {rows, columns};
  return sylvite_tensor_dense(data, SYLVITE_CPU, dtype, 2, shape);
}

static sylvite_tensor planes(float* data, const int64_t shape[4]) {
  return sylvite_tensor_dense(data, SYLVITE_CPU, SYLVITE_FLOAT32, 4, shape);
}

static int near(const float* pair, float first, float second) {
  return fabsf(pair[0] - first) < 1e-4F && fabsf(pair[1] - second) < 1e-4F;
}

static void contexts(void) {
  sylvite_context* adopted = NULL;
  EXPECT(strchr(sylvite_version(), '.') != NULL);
  EXPECT(sylvite_device_at(0) != NULL && sylvite_device_at(1000) == NULL);
  EXPECT(strcmp(sylvite_context_device(context)->id, "cpu") == 0);
  EXPECT(sylvite_context_stream(context) == NULL);
  OK(sylvite_context_set_threads(context, 2));
  OK(sylvite_context_set_tunings(context, "none"));
  OK(sylvite_context_set_tunings(context, "auto"));
  EXPECT(sylvite_context_adopt_cuda(1000, NULL, &adopted) != SYLVITE_OK);
  EXPECT(sylvite_context_adopt_opencl(NULL, &adopted) != SYLVITE_OK);
  EXPECT(sylvite_context_adopt_metal(NULL, &adopted) != SYLVITE_OK);
  EXPECT(adopted == NULL && *sylvite_last_error() != '\0');
}

static void memory(void) {
  int32_t values[] = {4, 5};
  void* data = NULL;
  OK(sylvite_allocate(context, 2 * sylvite_dtype_size(SYLVITE_INT32), &data));
  const sylvite_tensor from = list(values, SYLVITE_INT32, 2), to = list(data, SYLVITE_INT32, 2);
  OK(sylvite_copy(context, &from, &to));
  OK(sylvite_synchronize(context));
  EXPECT(memcmp(data, values, sizeof values) == 0);
  sylvite_free(context, data);
}

static void bias_act(void) {
  float x[] = {-2, 1}, b[] = {1, 1}, ones[] = {1, 1}, y[2], dx[2];
  const sylvite_tensor tx = matrix(x, SYLVITE_FLOAT32, 1, 2), tb = list(b, SYLVITE_FLOAT32, 2);
  const sylvite_tensor ty = matrix(y, SYLVITE_FLOAT32, 1, 2);
  const sylvite_tensor tones = matrix(ones, SYLVITE_FLOAT32, 1, 2);
  const sylvite_tensor tdx = matrix(dx, SYLVITE_FLOAT32, 1, 2);
  sylvite_bias_act_options options = sylvite_bias_act_defaults(SYLVITE_ACT_LRELU);
  options.gain = 2;
  OK(sylvite_bias_act(context, &tx, &tb, &ty, &options, NULL));
  EXPECT(near(y, -0.4F, 4));
  OK(sylvite_bias_act_backward(context, &tx, &tb, &tones, &tdx, &options, NULL));
  EXPECT(near(dx, 0.4F, 2));
  OK(sylvite_bias_act_backward_from_output(context, &ty, &tx, &tdx, &options, NULL));
  EXPECT(near(dx, -0.8F, 2));
  options = sylvite_bias_act_defaults(SYLVITE_ACT_ELU);
  OK(sylvite_bias_act_double_backward(context, &tx, &tb, &tones, &tones, &tdx, &options, NULL));
  EXPECT(near(dx, expf(-1), 0));
}

static void concat(void) {
  char first[] = "ab", second[] = "c", joined[4] = "";
  const sylvite_tensor arrays[] = {list(first, SYLVITE_UINT8, 2), list(second, SYLVITE_UINT8, 1)};
  int64_t length = 0;
  OK(sylvite_concat_shape(arrays, 2, -1, &length));
  const sylvite_tensor out = list(joined, SYLVITE_UINT8, length);
  OK(sylvite_concat(context, arrays, 2, -1, &out, NULL));
  EXPECT(strcmp(joined, "abc") == 0);
}

static void filtered_lrelu(void) {
  float x[] = {-1, 2}, ones[] = {1, 1}, y[2];
  const int64_t shape[] = {1, 1, 1, 2};
  int64_t y_shape[4], signs_shape[4];
  void* signs = NULL;
  sylvite_filtered_lrelu_options options = sylvite_filtered_lrelu_defaults();
  options.gain = 2;
  options.clamp = 3;
  OK(sylvite_filtered_lrelu_shapes(shape, &options, y_shape, signs_shape));
  EXPECT(memcmp(y_shape, shape, sizeof shape) == 0);
  OK(sylvite_allocate(
      context, 4 * signs_shape[0] * signs_shape[1] * signs_shape[2] * signs_shape[3], &signs));
  const sylvite_tensor tx = planes(x, shape), tones = planes(ones, shape), ty = planes(y, shape);
  const sylvite_tensor tsigns =
      sylvite_tensor_dense(signs, SYLVITE_CPU, SYLVITE_INT32, 4, signs_shape);
  OK(sylvite_filtered_lrelu(context, &tx, NULL, &ty, &tsigns, &options, NULL));
  EXPECT(near(y, -0.4F, 3));
  OK(sylvite_filtered_lrelu_backward(context, &tones, &tsigns, &ty, &options, NULL));
  EXPECT(near(y, 0.4F, 0));
  OK(sylvite_filtered_lrelu_tangent(context, &tx, &tsigns, &ty, &options, NULL));
  EXPECT(near(y, -0.4F, 0));
  sylvite_free(context, signs);
}

static void upfirdn2d(void) {
  float x[] = {1, 2}, taps[] = {1, 3}, y[4], dx[2];
  const int64_t shape[] = {1, 1, 1, 2};
  int64_t y_shape[4];
  const sylvite_tensor ttaps = matrix(taps, SYLVITE_FLOAT32, 1, 2);
  sylvite_filter* filter = NULL;
  OK(sylvite_filter_create(context, &ttaps, &filter));
  sylvite_upfirdn2d_options options = sylvite_upfirdn2d_defaults();
  options.filter = filter;
  options.up_x = 2;
  options.padding.x0 = 1;
  OK(sylvite_upfirdn2d_shape(shape, &options, y_shape));
  EXPECT(y_shape[2] == 1 && y_shape[3] == 4);
  const sylvite_tensor tx = planes(x, shape), ty = planes(y, y_shape), tdx = planes(dx, shape);
  OK(sylvite_upfirdn2d(context, &tx, &ty, &options, NULL));
  EXPECT(near(y, 1, 3) && near(y + 2, 2, 6));
  OK(sylvite_upfirdn2d_backward(context, &ty, &tdx, &options, NULL));
  EXPECT(near(dx, 10, 20));
  sylvite_filter_destroy(filter);
}

static void jpeg(void) {
  uint8_t in[16 * 16], out[16 * 16];
  const sylvite_tensor image = matrix(in, SYLVITE_UINT8, 16, 16);
  const sylvite_tensor result = matrix(out, SYLVITE_UINT8, 16, 16);
  const sylvite_jpeg_options options = {.quality = 1};
  memset(in, 150, sizeof in);
  OK(sylvite_jpeg_distort(context, &image, &result, &options, NULL));
  EXPECT(out[0] == 160 && out[255] == 160);
}

/* Users store descriptors, so these are the very bytes that the release gave. */
static void latch(void) {
  static uint8_t pixels[96 * 96];
  static const uint8_t released_bytes[8] = {0xA3, 0x6F, 0x68, 0x68, 0xC4, 0xBC, 0xA6, 0x57};
  float point[] = {48, 47, 31, 30}, found[4];
  uint8_t descriptor[8], valid = 0;
  int32_t count = 0;
  for (int i = 0; i < 96 * 96; ++i) pixels[i] = (uint8_t)(i / 96 / 5 * (i % 96 / 7) * 37);
  const sylvite_tensor image = matrix(pixels, SYLVITE_UINT8, 96, 96);
  const sylvite_tensor tpoint = matrix(point, SYLVITE_FLOAT32, 1, 4);
  const sylvite_tensor tfound = matrix(found, SYLVITE_FLOAT32, 1, 4);
  const sylvite_tensor tdescriptor = matrix(descriptor, SYLVITE_UINT8, 1, 8);
  const sylvite_tensor tvalid = list(&valid, SYLVITE_UINT8, 1);
  const sylvite_tensor tcount = list(&count, SYLVITE_INT32, 1);
  const sylvite_detect_options threshold = {20};
  OK(sylvite_detect(context, &image, &tfound, &tcount, &threshold, NULL));
  EXPECT(count == 1 && near(found, 57.125F, 32.75F));

  sylvite_latch_table table;
  OK(sylvite_latch_table_parse("1,2,3,4,5,-6", 12, &table));
  EXPECT(table.rows == 1 && table.triplets[0][5] == -6);
  OK(sylvite_latch_table_default(&table));
  const sylvite_latch_options options = {SYLVITE_LATCH_PYRAMID, &table};
  OK(sylvite_latch(context, &image, &tpoint, &tdescriptor, &tvalid, &options, NULL));
  EXPECT(valid == 1 && memcmp(descriptor, released_bytes, sizeof descriptor) == 0);
}

static void match(void) {
  uint8_t a[] = {0x0F}, b[] = {0xF0, 0x0E};
  int32_t pair[3], count = 0;
  const sylvite_tensor ta = matrix(a, SYLVITE_UINT8, 1, 1), tb = matrix(b, SYLVITE_UINT8, 2, 1);
  const sylvite_tensor tpair = matrix(pair, SYLVITE_INT32, 1, 3);
  const sylvite_tensor tcount = list(&count, SYLVITE_INT32, 1);
  const sylvite_match_options options = sylvite_match_defaults();
  OK(sylvite_match(context, &ta, &tb, NULL, NULL, &tpair, &tcount, &options, NULL));
  EXPECT(count == 1 && pair[0] == 0 && pair[1] == 1 && pair[2] == 1);
}

static int holds(const int32_t* three, int first, int second, int third) {
  return three[0] == first && three[1] == second && three[2] == third;
}

static void scan_and_sort(void) {
  int32_t keys[] = {2, 3, 1}, out[3], counts[2];
  const sylvite_tensor tkeys = list(keys, SYLVITE_INT32, 3), tout = list(out, SYLVITE_INT32, 3);
  const sylvite_tensor tcounts = list(counts, SYLVITE_INT32, 2);
  OK(sylvite_scan(context, &tkeys, &tout, 1, NULL));
  EXPECT(holds(out, 2, 5, 6));
  OK(sylvite_argsort(context, &tkeys, NULL, &tout, NULL, NULL));
  EXPECT(holds(out, 2, 0, 1));
  OK(sylvite_histogram(context, &tkeys, 0, 1, &tcounts, NULL));
  EXPECT(counts[0] == 1 && counts[1] == 2);

  sylvite_sort_options options = sylvite_sort_defaults();
  options.descending = 1;
  sylvite_call call = {.action = SYLVITE_PLAN};
  OK(sylvite_sort(context, &tkeys, NULL, NULL, &tout, NULL, &options, &call));
  EXPECT(holds(out, 2, 0, 1) && strstr(call.explanation, "sort") != NULL);
  call.action = SYLVITE_RUN;
  call.workspace_capacity = call.workspace_bytes;
  OK(sylvite_allocate(context, call.workspace_bytes, &call.workspace));
  OK(sylvite_sort(context, &tkeys, NULL, NULL, &tout, NULL, &options, &call));
  EXPECT(holds(out, 3, 2, 1));
  sylvite_free(context, call.workspace);
}

int main(void) {
  OK(sylvite_context_create("auto", &context));
  sylvite_context_destroy(context);
  if (sylvite_context_create("cpu", &context) != SYLVITE_OK) {
    fprintf(stderr, "%s\n", sylvite_last_error());
    return 1;
  }
  contexts();
  memory();
  bias_act();
  concat();
  filtered_lrelu();
  upfirdn2d();
  jpeg();
  latch();
  match();
  scan_and_sort();
  sylvite_context_destroy(context);
  return failures > 0;
}
