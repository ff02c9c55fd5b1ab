// What generated code calls. These replace the weak versions in Halide's runtime, which abort on
// errors, open GPU contexts of their own and cap registers at 64.
#include <algorithm>
#include <cstring>

#include "runtime/core/error.h"
#include "runtime/core/invocation.h"
#include "runtime/core/kernel_source.h"
#include "runtime/core/thread_pool.h"

namespace sylvite::detail {

const halide_device_interface_t* opaque_device_interface() {
  static const halide_device_interface_t interface{};
  return &interface;
}

namespace {

template <class Body>
int hook(void* user_context, const Body& body) noexcept {
  auto* invocation = static_cast<Invocation*>(user_context);
  try {
    if (invocation) body(*invocation);
    return halide_error_code_success;
  } catch (...) {
    invocation->record_current_exception();
    return halide_error_code_generic_error;
  }
}

const BoundBuffer& bound_buffer(const void* buffer) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Halide's device handle is an integer.
  return *reinterpret_cast<BoundBuffer*>(static_cast<const halide_buffer_t*>(buffer)->device);
}

// The state that Halide keeps for a function is just its source, compiled when first launched.
int take_source(void* user_context, void** state, const char* blob, int size) {
  bool stops = false;
  const int result = hook(user_context, [&](Invocation& invocation) {
    invocation.source = unpacked_source(state, blob, size);
    stops = invocation.stops_at_source;
  });
  return stops ? halide_error_code_generic_error : result;
}

// Halide describes a kernel's arguments by their sizes, or to Metal by their types.
std::size_t size_of(std::size_t size) { return size; }
std::size_t size_of(halide_type_t type) { return type.bytes(); }

template <class Size>
int run_kernel(void* user_context, GpuLaunch launch, const Size* sizes, void* const* values,
               const int8_t* is_buffer) {
  return hook(user_context, [&](Invocation& invocation) {
    // CUDA refuses an empty grid.
    if (*std::min_element(launch.blocks.begin(), launch.blocks.end()) <= 0) return;
    launch.registers = invocation.options.registers;
    launch.compile_only = invocation.options.compile_only;
    std::size_t count = 0;
    while (size_of(sizes[count]) != 0) ++count;
    thread_local std::vector<GpuLaunch::Parameter> kept;  // Saves an allocation.
    launch.parameters = std::move(kept);
    launch.parameters.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
      GpuLaunch::Parameter& parameter = launch.parameters[i];
      parameter.size = size_of(sizes[i]);
      parameter.scalar = is_buffer[i] == 0 ? values[i] : nullptr;
      if (is_buffer[i] != 0) {
        parameter.buffer = bound_buffer(values[i]).address;
        parameter.window = bound_buffer(values[i]).window;
      }
    }
    invocation.context->queue->launch(launch);
    kept = std::move(launch.parameters);
  });
}

// Only the thread that made the call asks whether to stop, so the callback need not be thread-safe.
void stop_if_interrupted(const Invocation& invocation) {
  const sylvite_context& context = *invocation.context;
  if (context.should_stop && std::this_thread::get_id() == invocation.caller &&
      context.should_stop(context.should_stop_state) != 0) {
    fail(SYLVITE_INTERRUPTED, "the call was interrupted");
  }
}

// A parallel loop of generated code.
struct GeneratedLoop {
  Invocation* invocation;
  halide_task_t body;
  uint8_t* closure;
  int first;

  static int run_task(void* self, int index) {
    const auto& [invocation, body, closure, first] = *static_cast<GeneratedLoop*>(self);
    // A failure in any loop of the function also stops the loops that run beside it.
    if (invocation->failed) return halide_error_code_generic_error;
    if (const int result = hook(invocation, stop_if_interrupted)) return result;
    return body(invocation, first + index, closure);
  }
};

}  // namespace
}  // namespace sylvite::detail

using namespace sylvite::detail;

extern "C" {

void halide_error(void* user_context, const char* message) {
  hook(user_context, [&](Invocation&) {
    const bool memory = std::strstr(message, "Out of memory") != nullptr;
    fail(memory ? SYLVITE_OUT_OF_MEMORY : SYLVITE_INTERNAL_ERROR, message);
  });
}

int halide_do_par_for(void* user_context, halide_task_t task, int min, int size, uint8_t* closure) {
  GeneratedLoop loop{static_cast<Invocation*>(user_context), task, closure, min};
  int result = halide_error_code_generic_error;
  hook(user_context, [&](Invocation& invocation) {
    result = parallel_for(size, invocation.context->threads, GeneratedLoop::run_task, &loop);
  });
  return result;
}

// Every buffer is on the device before generated code sees it.
int halide_copy_to_device(void* /*user_context*/, halide_buffer_t* /*buf*/,
                          const halide_device_interface_t* /*device_interface*/) {
  return halide_error_code_success;
}

int sylvite_buffer_origin(const halide_buffer_t* buffer) {
  const BoundBuffer& bound = bound_buffer(buffer);
  return static_cast<int>((bound.address.offset - bound.window) / buffer->type.bytes());
}

#define SYLVITE_GPU_HOOKS(api, Size)                                                          \
  const halide_device_interface_t* halide_##api##_device_interface() {                        \
    return opaque_device_interface();                                                         \
  }                                                                                           \
  int halide_##api##_initialize_kernels(void* user_context, void** state, const char* blob,   \
                                        int size) {                                           \
    return take_source(user_context, state, blob, size);                                      \
  }                                                                                           \
  void halide_##api##_finalize_kernels(void*, void*) {}                                       \
  int halide_##api##_run(void* user_context, void* source, const char* entry, int bx, int by, \
                         int bz, int tx, int ty, int tz, int shared_bytes, const Size* sizes, \
                         void** values, int8_t* is_buffer) {                                  \
    return run_kernel(user_context,                                                           \
                      {static_cast<const char*>(source),                                      \
                       entry,                                                                 \
                       {bx, by, bz},                                                          \
                       {tx, ty, tz},                                                          \
                       shared_bytes,                                                          \
                       0,                                                                     \
                       false,                                                                 \
                       {}},                                                                   \
                      sizes, values, is_buffer);                                              \
  }

SYLVITE_GPU_HOOKS(cuda, size_t)
SYLVITE_GPU_HOOKS(opencl, size_t)
SYLVITE_GPU_HOOKS(metal, halide_type_t)
}
