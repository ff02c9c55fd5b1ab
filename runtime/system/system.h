// All that the library asks of the operating system. A build compiles posix.cpp or windows.cpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>

namespace sylvite::detail::os {

// Null if there is not enough memory. Only free_aligned may free the result.
void* allocate_aligned(std::size_t alignment, std::size_t bytes);
void free_aligned(void* data);

std::int64_t physical_memory_bytes();
int cores_in_affinity_mask();

extern const char* const cuda_driver_file;
extern const char* const opencl_loader_file;
extern const char* const vulkan_loader_file;

// Both return null if there is no such library or function. A library is never closed.
void* open_library(const char* file);
void* find_function(void* library, const char* name);

// Each handler may be null. Windows has no fork, so it never calls them.
using Handler = void (*)();
void at_fork(Handler before, Handler in_parent, Handler in_child);

// From now on, a forked child that calls exit() skips the exit handlers that were registered before
// this call. It still flushes its C streams, and keeps its status. Only glibc allows this.
void skip_earlier_exit_handlers_in_children();

// Keeps the library's threads from outliving its code, which may be part of a plug-in. Either
// `stop_threads` is called at exit and when the code is unloaded, or the code is never unloaded.
void protect_threads_from_unloading(Handler stop_threads);

// Null if the variable is unset, or if whoever set it has fewer rights than this process.
const char* trusted_variable(const char* name);

std::filesystem::path own_executable();

}  // namespace sylvite::detail::os
