// Giving up the GIL and taking it back, in a way that survives the end of the interpreter.
#pragma once

#include <nanobind/nanobind.h>

#include <functional>
#include <sylvite/core.hpp>

namespace sylvite::python {

// Call once, when the module is imported.
void watch_interpreter_exit();

// Calls into Python from C++, with the GIL held. Python ends a daemon thread that asks for the GIL
// during shutdown by unwinding its stack, which aborts the process at the first `noexcept` frame.
// Here such a thread sleeps until the process ends instead, as it does from Python 3.14 on.
void call_python(const std::function<void()>& body);

// Releases the GIL for a call on this context.
class WithoutGil {
 public:
  explicit WithoutGil(const Context& context);
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil();

  // For a callback from the library: runs `body` with the GIL that this thread last released.
  static void with_gil(const std::function<void()>& body);

 private:
  void release();
  void retake();

  bool uses_driver_;
  WithoutGil* outer_;
  PyThreadState* thread_ = nullptr;
};

}  // namespace sylvite::python
