// Values that are made on first use, safely across fork and exit.
#pragma once

#include <atomic>
#include <memory>

namespace sylvite::detail {

// Use this in place of a function's `static const` object: it returns what the lambda made on the
// first call. The value is never destroyed, because another thread may be using it while the
// process exits. No lock is held while it is made, because a child forked then would wait for it
// for ever.
template <class Make>
const auto& made_once(const Make& make) {
  using Value = decltype(make());
  static std::atomic<const Value*> kept{nullptr};
  const Value* known = kept;
  if (known) return *known;
  auto made = std::make_unique<const Value>(make());
  return kept.compare_exchange_strong(known, made.get()) ? *made.release() : *known;
}

}  // namespace sylvite::detail
