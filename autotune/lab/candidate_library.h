#pragma once

#include <dlfcn.h>

#include <string>

#include "autotune/lab/bench.h"

namespace sylvite::tune {

// Never closed, because the queues know a kernel's source by its address.
class CandidateLibrary {
 public:
  CandidateLibrary(const std::string& file, int flags)
      : handle_(dlopen(file.c_str(), RTLD_NOW | flags)) {
    if (!handle_) throw Failure(Status::compile, dlerror());  // NOLINT(concurrency-mt-unsafe)
  }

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
