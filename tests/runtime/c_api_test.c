/* The public header as C99, and libsylvite.a as users link it. With an argument, no GPU is
   visible. */
#include <stdio.h>
#include <string.h>

#include "sylvite/sylvite.h"

static int failures = 0;

static void expect(int condition, const char* what) {
  if (condition) return;
  printf("failed: %s (last error: %s)\n", what, sylvite_last_error());
  ++failures;
}

int main(int argc, char** argv) {
  unsigned char in[16 * 16 * 3];
  unsigned char out[sizeof in];
  const int64_t shape[] = {16, 16, 3};
  const sylvite_tensor images = sylvite_tensor_dense(in, SYLVITE_CPU, SYLVITE_UINT8, 3, shape);
  sylvite_tensor output = sylvite_tensor_dense(out, SYLVITE_CPU, SYLVITE_UINT8, 3, shape);
  const sylvite_jpeg_options options = {.quality = 1};
  sylvite_context* context = NULL;
  (void)argv;

  expect(strchr(sylvite_version(), '.') != NULL, "the version has dots");
  if (argc > 1) {
    expect(sylvite_context_create("cuda", &context) == SYLVITE_UNAVAILABLE, "cuda is refused");
    expect(context == NULL && strstr(sylvite_last_error(), "cuda") != NULL, "and named");
  }
  expect(sylvite_context_create("auto", &context) == SYLVITE_OK, "auto finds a device");
  if (!context) return 1;
  printf("auto is %s\n", sylvite_context_device(context)->name);

  memset(in, 150, sizeof in);
  expect(sylvite_jpeg_distort(context, &images, &output, &options, NULL) == SYLVITE_OK, "a run");
  expect(out[0] == 160 && out[sizeof out - 1] == 160, "grey 150 becomes 160 at quality 1");

  output.shape[0] = 15;
  expect(
      sylvite_jpeg_distort(context, &images, &output, &options, NULL) == SYLVITE_INVALID_ARGUMENT,
      "a wrong shape is refused");
  expect(strstr(sylvite_last_error(), "output uint8[15, 16, 3]") != NULL, "and named");
  expect(sylvite_jpeg_distort(NULL, &images, &images, &options, NULL) != SYLVITE_OK, "no context");
  expect(sylvite_jpeg_distort(context, NULL, &images, &options, NULL) != SYLVITE_OK, "no images");
  expect(sylvite_jpeg_distort(context, &images, &images, NULL, NULL) != SYLVITE_OK, "no options");
  sylvite_context_destroy(context);
  return failures != 0;
}
