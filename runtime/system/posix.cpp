#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "runtime/system/system.h"

namespace sylvite::detail::os {

void* allocate_aligned(std::size_t alignment, std::size_t bytes) {
  void* data = nullptr;
  return posix_memalign(&data, alignment, bytes) == 0 ? data : nullptr;
}

void free_aligned(void* data) { std::free(data); }

std::int64_t physical_memory_bytes() { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }

int cores_in_affinity_mask() {
#ifdef __linux__
  cpu_set_t mask;
  if (sched_getaffinity(0, sizeof mask, &mask) == 0) return CPU_COUNT(&mask);
#endif
  return std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
}

const char* const cuda_driver_file = "libcuda.so.1";
const char* const opencl_loader_file = "libOpenCL.so.1";
const char* const vulkan_loader_file = "libvulkan.so.1";

void* open_library(const char* file) { return dlopen(file, RTLD_NOW); }

void* find_function(void* library, const char* name) { return dlsym(library, name); }

void at_fork(Handler before, Handler in_parent, Handler in_child) {
  pthread_atfork(before, in_parent, in_child);
}

void skip_earlier_exit_handlers_in_children() {
#ifdef __GLIBC__
  static const pid_t parent = getpid();
  // Unlike atexit, on_exit keeps a handler when its library is closed, so this code must stay
  // loaded.
  Dl_info own{};
  if (dladdr(&parent, &own) != 0) dlopen(own.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE);
  const auto leave = [](int status, void* /*unused*/) {
    if (getpid() == parent) return;
    static_cast<void>(std::fflush(nullptr));
    _exit(status);
  };
  on_exit(leave, nullptr);
#endif
}

// A handler that a shared library registers also runs when that library is closed.
void protect_threads_from_unloading(Handler stop_threads) {
  static_cast<void>(std::atexit(stop_threads));
}

const char* trusted_variable(const char* name) {
#ifdef __linux__
  return secure_getenv(name);
#else
  return issetugid() ? nullptr : std::getenv(name);
#endif
}

std::filesystem::path own_executable() { return std::filesystem::read_symlink("/proc/self/exe"); }

}  // namespace sylvite::detail::os
