// The driver of every function that a manifest describes.
#pragma once

#include "runtime/core/call.h"

namespace sylvite::sdk {

struct RunningCall {
  detail::Call* call;
};

}  // namespace sylvite::sdk

namespace sylvite::detail {

// Checks the arguments. It then launches the first variant that fits them, or hands them to the
// operator's own driver.
sylvite_status call_function(const Catalog& catalog, std::size_t function,
                             const sdk::Argument* arguments, sylvite_context* context,
                             sylvite_call* request);

}  // namespace sylvite::detail
