#include <malloc.h>
#include <windows.h>

#include <algorithm>
#include <bitset>
#include <cstdlib>
#include <string>
#include <thread>

#include "runtime/system/system.h"

// Halide compiles as for Microsoft's C library, and so names this variable of it in any function
// that uses floating point. Nothing reads it.
extern "C" {
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
int _fltused = 0;
}

namespace sylvite::detail::os {

void* allocate_aligned(std::size_t alignment, std::size_t bytes) {
  return _aligned_malloc(std::max<std::size_t>(bytes, 1), alignment);
}

void free_aligned(void* data) { _aligned_free(data); }

std::int64_t physical_memory_bytes() {
  MEMORYSTATUSEX memory{};
  memory.dwLength = sizeof memory;
  GlobalMemoryStatusEx(&memory);
  return static_cast<std::int64_t>(memory.ullTotalPhys);
}

int cores_in_affinity_mask() {
  DWORD_PTR own = 0;
  DWORD_PTR whole_machine = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &own, &whole_machine);
  // The mask is empty for a process that spans several groups of up to 64 cores.
  const std::size_t cores =
      own != 0 ? std::bitset<64>(own).count() : std::thread::hardware_concurrency();
  return std::max(static_cast<int>(cores), 1);
}

const char* const cuda_driver_file = "nvcuda.dll";
const char* const opencl_loader_file = "OpenCL.dll";
const char* const vulkan_loader_file = "vulkan-1.dll";

// The flag leaves the current folder and PATH out of the search, since anyone may put a file there.
void* open_library(const char* file) {
  return LoadLibraryExA(file, nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

void* find_function(void* library, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

void at_fork(Handler /*before*/, Handler /*in_parent*/, Handler /*in_child*/) {}

void skip_earlier_exit_handlers_in_children() {}

// A DLL cannot wait for its threads as it is unloaded: it then holds the loader's lock, which a
// thread needs in order to end. So the module that holds this handler is pinned in memory.
void protect_threads_from_unloading(Handler stop_threads) {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     reinterpret_cast<const wchar_t*>(stop_threads), &module);
}

// Windows has no set-user-ID programs.
const char* trusted_variable(const char* name) {
  return std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
}

std::filesystem::path own_executable() {
  constexpr DWORD longest_path = 32768;
  std::wstring name(longest_path, L'\0');
  name.resize(GetModuleFileNameW(nullptr, name.data(), longest_path));
  return name;
}

}  // namespace sylvite::detail::os
