// Inside the library a failure is a thrown Error; `guarded` turns it into a status at the C API.
#pragma once

#include <sstream>
#include <string>

#include "sylvite/core.hpp"

namespace sylvite::detail {

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(sylvite_status status, const Parts&... parts) {
  throw Error(status, concat(parts...));
}

// The parts are formatted only on failure.
template <class... Parts>
void require(bool condition, const Parts&... parts) {
  if (!condition) fail(SYLVITE_INVALID_ARGUMENT, parts...);
}

// Call from a catch block: keeps the message for sylvite_last_error.
sylvite_status report_current_exception() noexcept;

template <class Body>
sylvite_status guarded(const Body& body) noexcept {
  try {
    body();
    return SYLVITE_OK;
  } catch (...) {
    return report_current_exception();
  }
}

}  // namespace sylvite::detail
