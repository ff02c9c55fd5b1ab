// Halide's thread pool orders a loop's tasks between its start and its end, but in code that
// ThreadSanitizer does not see. `./dev verify tsan` has the linker put this round it.
#ifdef __SANITIZE_THREAD__
#include <HalideRuntime.h>
#include <sanitizer/tsan_interface.h>

namespace {

struct Loop {
  halide_task_t task;
  uint8_t* closure;
  char started, ended;  // Apart, so that one task is not ordered after another.
};

int run_task(void* user_context, int index, uint8_t* self) {
  auto* loop = reinterpret_cast<Loop*>(self);
  __tsan_acquire(&loop->started);
  const int result = loop->task(user_context, index, loop->closure);
  __tsan_release(&loop->ended);
  return result;
}

}  // namespace

extern "C" {

int __real_halide_default_do_par_for(void*, halide_task_t, int, int, uint8_t*);
int __wrap_halide_default_do_par_for(void* user_context, halide_task_t task, int min, int size,
                                     uint8_t* closure) {
  Loop loop{task, closure, 0, 0};
  __tsan_release(&loop.started);
  const int result = __real_halide_default_do_par_for(user_context, run_task, min, size,
                                                      reinterpret_cast<uint8_t*>(&loop));
  __tsan_acquire(&loop.ended);
  return result;
}
}
#endif
