// For an operator that launches several kernels, and so has a driver of its own. By the time that
// the driver runs, the library has checked the arguments against the function's description.
//
//   void drive(sdk::Call& call, const MyOpCall& given) {
//     const auto kernel = call.choose(my_op_variants(), size, [&](const Spec& spec) { ... });
//     const Tensor& sums = call.scratch(SYLVITE_FLOAT32, {given.x.shape[0]});
//     if (!call.start()) return;
//     call.launch(kernel, MyOpSumArguments().x(given.x).sums(sums));
//   }
//
// Before `start` a driver only plans, and a tensor's `data` is not yet set. So keep references to
// tensors, and make views of them afterwards. To refuse a call, throw sylvite::Error.
#pragma once

#include <exception>
#include <initializer_list>
#include <new>

#include "sylvite/sdk/host.hpp"
#include "sylvite/sdk/limits.hpp"

namespace sylvite::sdk {

class Call {
 public:
  explicit Call(RunningCall* running) : running_(running) {}

  [[nodiscard]] const Device& device() const { return *host_->device(running_); }

  // The first variant of the manifest that `judge` finds fit, with its best tuning. `size` places
  // this call among the tuned workloads. The judge must not throw.
  template <class Spec, class Knobs, class Callable>
  Choice<Spec, Knobs> choose(VariantsOf<Spec, Knobs> variants, double size, const Callable& judge) {
    Choice<Spec, Knobs> choice{};
    check(host_->choose(running_, *variants.catalog, size, judge_of<Spec>(judge), &choice.kernel,
                        &choice.spec, &choice.knobs));
    return choice;
  }

  // Dense, uninitialised and aligned to 16 bytes.
  const Tensor& scratch(DType dtype, std::initializer_list<std::int64_t> shape) {
    const Tensor* reserved = nullptr;
    check(
        host_->scratch(running_, dtype, static_cast<int>(shape.size()), shape.begin(), &reserved));
    return *reserved;
  }

  // Allocates, and copies host arrays in. False if the caller asked only for a plan.
  [[nodiscard]] bool start() {
    bool launches = false;
    check(host_->start(running_, &launches));
    return launches;
  }

  // After `start`: a copy on the device of a small, dense host tensor. The context keeps it, so a
  // later call with the same values copies nothing.
  Tensor constant(const Tensor& on_host) {
    Tensor on_device{};
    check(host_->constant(running_, on_host, &on_device));
    return on_device;
  }

  // In a warm-up this only compiles.
  template <class Spec, class Knobs, class Arguments>
  void launch(const Choice<Spec, Knobs>& choice, const Arguments& arguments) {
    check(host_->launch(running_, *choice.kernel, values_of(arguments), choice.knobs.registers));
  }

 private:
  const Host* host_ = sylvite_sdk_host();
  RunningCall* running_;
};

// Generated code calls a driver through this, because no exception may cross into the library.
template <class Driver>
sylvite_status run_driver(RunningCall* running, const Driver& driver) noexcept {
  const Host& host = *sylvite_sdk_host();
  try {
    Call call(running);
    driver(call);
    return SYLVITE_OK;
  } catch (const Error& error) {
    return host.fail(error.status(), error.what());
  } catch (const std::bad_alloc&) {
    return host.fail(SYLVITE_OUT_OF_MEMORY, "out of host memory");
  } catch (const std::exception& error) {
    return host.fail(SYLVITE_INTERNAL_ERROR, error.what());
  }
}

}  // namespace sylvite::sdk
