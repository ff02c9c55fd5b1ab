#include "runtime/core/error.h"

#include <array>
#include <cstdio>
#include <new>

namespace sylvite::detail {
namespace {

// A fixed buffer, so that reporting cannot itself run out of memory.
thread_local std::array<char, 1024> last_error{};

sylvite_status report(sylvite_status status, const char* message) {
  static_cast<void>(std::snprintf(last_error.data(), last_error.size(), "%s", message));
  return status;
}

}  // namespace

sylvite_status report_current_exception() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return report(error.status(), error.what());
  } catch (const std::bad_alloc&) {
    return report(SYLVITE_OUT_OF_MEMORY, "out of host memory");
  } catch (const std::exception& error) {
    return report(SYLVITE_INTERNAL_ERROR, error.what());
  } catch (...) {
    return report(SYLVITE_INTERNAL_ERROR, "unknown failure");
  }
}

}  // namespace sylvite::detail

const char* sylvite_last_error() { return sylvite::detail::last_error.data(); }
