#include "runtime/python/native/runner.h"

namespace sylvite::python {

thread_local std::optional<std::string> Runner::transcript;

void* Runner::Scratch::allocate(void* state, std::size_t bytes) noexcept {
  auto& scratch = *static_cast<Scratch*>(state);
  try {
    WithoutGil::with_gil([&] { scratch.memory.emplace(scratch.source(bytes), "workspace"); });
    return scratch.memory->get()->data;
  } catch (...) {
    // Raised as it is, so that a framework's own out-of-memory error can be caught.
    scratch.failure = std::current_exception();
    return nullptr;
  }
}

}  // namespace sylvite::python
