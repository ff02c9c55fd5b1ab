// Stands in for the library's list of what was built, in a tuner that is to run on Metal's
// stand-in.
#include "runtime/core/catalog.h"

namespace sylvite::detail {

bool is_built(Backend backend) { return backend == SYLVITE_METAL || backend == SYLVITE_CPU; }

const std::vector<std::string_view>& retired_variants() {
  static const std::vector<std::string_view> none;
  return none;
}

const std::vector<TunedDevice>& tuned_devices() {
  static const std::vector<TunedDevice> none;
  return none;
}

}  // namespace sylvite::detail
