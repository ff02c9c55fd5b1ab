// Calls into the library, with the GIL released.
#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "runtime/python/native/array.h"
#include "runtime/python/native/ctrl_c.h"
#include "runtime/python/native/gil.h"

namespace sylvite::python {

// A context, and where its scratch comes from.
class Runner {
 public:
  // `allocate` maps a number of bytes to an array. With None, the context keeps its own scratch.
  Runner(Context context, nb::object allocate)
      : context_(std::move(context)), allocate_(std::move(allocate)) {
    context_.set_interrupt(ctrl_c_was_pressed);
  }

  [[nodiscard]] const Context& context() const { return context_; }

  // Calls function(context, arguments..., call), and throws its failure.
  template <class Function, class... Arguments>
  void run(Function function, Arguments... arguments) const {
    context_.set_precision(precision);
    if (transcript) *transcript += context_.explain(bound(function, arguments...)) + "\n";
    Scratch scratch{allocate_, std::nullopt, nullptr};
    sylvite_call call{};
    call.allocate_workspace = allocate_.is_none() ? nullptr : &Scratch::allocate;
    call.allocator_state = &scratch;
    const sylvite_status status = bound(function, arguments...)(context_.get(), &call);
    if (scratch.failure) std::rethrow_exception(scratch.failure);
    check(status);
  }

  // One setting serves the whole process, because PyTorch runs backward passes on its own threads.
  static inline std::atomic<sylvite_precision> precision{SYLVITE_PRECISION_HIGH};

  // While this holds a string, each of the thread's calls adds its explanation.
  static thread_local std::optional<std::string> transcript;

 private:
  struct Scratch {
    static void* allocate(void* state, std::size_t bytes) noexcept;

    nb::handle source;
    std::optional<Array> memory;
    std::exception_ptr failure;
  };

  template <class Function, class... Arguments>
  auto bound(Function function, Arguments... arguments) const {
    return [this, function, arguments...](sylvite_context* context, sylvite_call* call) {
      restart_ctrl_c_timer();
      const WithoutGil released(context_);
      return function(context, arguments..., call);
    };
  }

  Context context_;
  nb::object allocate_;
};

}  // namespace sylvite::python
