/* Forking and exiting, with libsylvite.a as users link it. The argument names the case. */
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sylvite/sylvite.h"

enum { side = 512, skipped = 77 };

static void expect(int condition, const char* what) {
  if (condition) return;
  printf("failed: %s (last error: %s)\n", what, sylvite_last_error());
  fflush(stdout);
  _exit(1);
}

static sylvite_context* open_context(const char* device) {
  sylvite_context* context = NULL;
  expect(sylvite_context_create(device, &context) == SYLVITE_OK, "a context opens");
  return context;
}

/* The image is large enough to be shared among threads. */
static sylvite_status distort(sylvite_context* context) {
  unsigned char in[side * side];
  unsigned char out[sizeof in];
  const int64_t shape[] = {side, side};
  const sylvite_tensor image = sylvite_tensor_dense(in, SYLVITE_CPU, SYLVITE_UINT8, 2, shape);
  const sylvite_tensor result = sylvite_tensor_dense(out, SYLVITE_CPU, SYLVITE_UINT8, 2, shape);
  const sylvite_jpeg_options options = {.quality = 1};
  memset(in, 150, sizeof in);
  memset(out, 0, sizeof out);
  const sylvite_status status = sylvite_jpeg_distort(context, &image, &result, &options, NULL);
  expect(status != SYLVITE_OK || (out[0] == 160 && out[sizeof out - 1] == 160), "150 becomes 160");
  return status;
}

/* The child leaves through exit(), so that destructors run. */
static void in_a_child(void (*body)(sylvite_context*), sylvite_context* context) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(120);
    body(context);
    exit(0); /* NOLINT(concurrency-mt-unsafe) */
  }
  int status = -1;
  waitpid(child, &status, 0);
  expect(status == 0, "the child exits with status 0");
}

static void do_nothing(sylvite_context* context) { (void)context; }

static void use_and_destroy(sylvite_context* context) {
  sylvite_context_set_interrupt(context, NULL, NULL);
  expect(distort(context) == SYLVITE_OK, "the child uses its parent's CPU context");
  sylvite_context_destroy(context);
}

static sem_t in_call;

static int stay_in_call(void* unused) {
  (void)unused;
  sem_post(&in_call);
  pause();
  return 0;
}

static void* distort_for_ever(void* context) {
  while (distort(context) == SYLVITE_OK) sem_post(&in_call);
  expect(0, "calls succeed while the process exits");
  return NULL;
}

static void start_other_thread(sylvite_context* context) {
  pthread_t thread;
  sem_init(&in_call, 0, 0);
  pthread_create(&thread, NULL, distort_for_ever, context);
  pthread_detach(thread);
  sem_wait(&in_call);
}

/* Registered first, this runs after the destructors of any statics that the calls have made. */
static void wait_for_more_calls(void) {
  while (sem_trywait(&in_call) == 0) continue;
  for (int i = 0; i < 10; ++i) sem_wait(&in_call);
}

static void* device_memory;

static void keep_off_the_gpu(sylvite_context* inherited) {
  sylvite_context* context = NULL;
  expect(distort(inherited) == SYLVITE_UNAVAILABLE, "an inherited GPU context is refused");
  expect(strstr(sylvite_last_error(), "forked") != NULL, "and the fork is named");
  expect(sylvite_synchronize(inherited) == SYLVITE_UNAVAILABLE, "so is a wait");
  expect(sylvite_context_create(sylvite_context_device(inherited)->id, &context) ==
             SYLVITE_UNAVAILABLE,
         "so is a new context");
  sylvite_free(inherited, device_memory);
  sylvite_context_destroy(inherited);
  expect(sylvite_device_at(1) == NULL, "one device is left");
  context = open_context("auto");
  expect(sylvite_context_device(context)->backend == SYLVITE_CPU, "auto is the CPU");
  use_and_destroy(context);
}

static int fork_after(const char* device) {
  sylvite_context* context = NULL;
  if (sylvite_context_create(device, &context) == SYLVITE_UNAVAILABLE) {
    const char* required = getenv("SYLVITE_REQUIRE_BACKENDS"); /* NOLINT(concurrency-mt-unsafe) */
    expect(!required || !strstr(required, device), "a required back end is present");
    printf("skipped: %s\n", sylvite_last_error());
    return skipped;
  }
  expect(distort(context) == SYLVITE_OK, "the parent uses the device");
  expect(sylvite_allocate(context, 64, &device_memory) == SYLVITE_OK, "and allocates on it");
  in_a_child(keep_off_the_gpu, context);
  sylvite_free(context, device_memory);
  expect(distort(context) == SYLVITE_OK, "the parent still can");
  sylvite_context_destroy(context);
  return 0;
}

int main(int argc, char** argv) {
  expect(argc == 2, "the argument names a case");
  if (strcmp(argv[1], "fork_after_opencl") == 0) return fork_after("opencl");
  if (strcmp(argv[1], "fork_after_cuda") == 0) return fork_after("cuda");

  sylvite_context* context = open_context("cpu");
  if (strcmp(argv[1], "fork") == 0) {
    expect(distort(context) == SYLVITE_OK, "the parent starts its threads");
    in_a_child(do_nothing, context);
    in_a_child(use_and_destroy, context);
    use_and_destroy(context);
  } else if (strcmp(argv[1], "fork_during_a_call") == 0) {
    sylvite_context_set_threads(context, 1);
    sylvite_context_set_interrupt(context, stay_in_call, NULL);
    start_other_thread(context);
    in_a_child(use_and_destroy, context);
  } else {
    expect(strcmp(argv[1], "exit_during_a_call") == 0, "the case is known");
    expect(atexit(wait_for_more_calls) == 0, "a handler is registered");
    start_other_thread(context);
  }
  return 0;
}
