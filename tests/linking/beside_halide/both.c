/* Fails in the user's pipeline and in sylvite, and sees who hears of each. */
#include <stdio.h>
#include <string.h>
#include <sylvite/sylvite.h>

/* From the user's Halide runtime and pipeline. */
void* halide_set_error_handler(void (*handler)(void*, const char*));
void* halide_set_custom_do_par_for(int (*loop)(void*, void*, int, int, void*));
int blur(void* input, float gain, void* output);

static int errors = 0;
static int loops = 0;

static void count_error(void* user_context, const char* message) {
  (void)user_context;
  errors += strstr(message, "is nullptr") != NULL;
}

static int count_loop(void* user_context, void* task, int first, int count, void* closure) {
  (void)user_context, (void)task, (void)first, (void)count, (void)closure;
  return ++loops;
}

int main(void) {
  static unsigned char in[256 * 256];
  static unsigned char out[sizeof in];
  const int64_t shape[] = {256, 256};
  const sylvite_tensor image = sylvite_tensor_dense(in, SYLVITE_CPU, SYLVITE_UINT8, 2, shape);
  const sylvite_tensor result = sylvite_tensor_dense(out, SYLVITE_CPU, SYLVITE_UINT8, 2, shape);
  sylvite_jpeg_options options = {.quality = 1};
  sylvite_context* context = NULL;

  halide_set_error_handler(count_error);
  halide_set_custom_do_par_for(count_loop);
  memset(in, 150, sizeof in);
  sylvite_context_create("cpu", &context);
  sylvite_jpeg_distort(context, &image, &result, &options, NULL);
  options.quality = 0;
  sylvite_jpeg_distort(context, &image, &result, &options, NULL);
  blur(NULL, 1, NULL);
  printf("level %d; the user's handlers saw %d error and %d loops; sylvite says %s\n", out[0],
         errors, loops, sylvite_last_error());
  sylvite_context_destroy(context);
  return 0;
}
