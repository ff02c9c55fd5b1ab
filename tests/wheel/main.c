/* Calls two operators of the user's own from C, and says which schedule the first ran. */
#include <stdio.h>
#include <sylvite/core.h>

/* As the build's sylvite/box_blur.h and sylvite/centre.h declare them. The test includes those too.
 */
sylvite_status sylvite_box_blur(sylvite_context* context, const sylvite_tensor* image,
                                const sylvite_tensor* output, int32_t radius, sylvite_call* call);
sylvite_status sylvite_centre(sylvite_context* context, const sylvite_tensor* x,
                              const sylvite_tensor* y, float gain, sylvite_call* call);

int main(int argc, char** argv) {
  float samples[] = {0, 3, 9};
  float means[3];
  float centred[3];
  const int64_t shape[] = {1, 3};
  const sylvite_tensor x = sylvite_tensor_dense(samples, SYLVITE_CPU, SYLVITE_FLOAT32, 2, shape);
  const sylvite_tensor y = sylvite_tensor_dense(means, SYLVITE_CPU, SYLVITE_FLOAT32, 2, shape);
  const sylvite_tensor z = sylvite_tensor_dense(centred, SYLVITE_CPU, SYLVITE_FLOAT32, 2, shape);
  sylvite_call plan = {.action = SYLVITE_PLAN};
  sylvite_context* context = NULL;

  if (sylvite_context_create(argv[1], &context) || (argc > 2 && sylvite_load_tunings(argv[2])) ||
      sylvite_box_blur(context, &x, &y, 1, NULL) || sylvite_centre(context, &y, &z, 2, NULL) ||
      sylvite_box_blur(context, &x, &y, 1, &plan)) {
    (void)puts(sylvite_last_error());
    return 1;
  }
  printf("%g %g %g; %g %g %g\n%s", means[0], means[1], means[2], centred[0], centred[1], centred[2],
         plan.explanation);
  sylvite_context_destroy(context);
  return 0;
}
