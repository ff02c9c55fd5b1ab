// Candidates are stored gzipped, since a kernel's OpenCL C or PTX shrinks several times over.
#pragma once

#include <dlfcn.h>

#include <filesystem>
#include <string>

#include "autotune/lab/runner.h"

namespace sylvite::tune {

void compress_library(const std::filesystem::path& library, const std::filesystem::path& packed);

// The library's bytes. Throws a Failure if the file is damaged.
std::string unpacked_library(const std::filesystem::path& packed);

// A loaded library of a user's own generator. It is never closed, because Halide's runtime caches
// compiled GPU kernels by the address of their source.
class CandidateLibrary {
 public:
  // A file that ends in .gz is unpacked into memory.
  CandidateLibrary(const std::filesystem::path& file, int flags);

  template <class Function>
  Function* function(const char* name) const {
    void* address = dlsym(handle_, name);
    if (!address) throw Failure(Status::compile, std::string("the library lacks ") + name);
    return reinterpret_cast<Function*>(address);
  }

 private:
  void* handle_;
};

}  // namespace sylvite::tune
