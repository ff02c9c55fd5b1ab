// Stands in for opencl.cpp in a build without that back end, which then needs no OpenCL headers.
#include "runtime/backends/backends.h"

namespace sylvite::detail {

const DeviceList& opencl_devices() {
  static const auto* none = new DeviceList{{}, "this build of sylvite has no opencl back end"};
  return *none;
}

OpenQueue adopt_opencl_queue(void* /*queue*/) {
  fail(SYLVITE_UNAVAILABLE, opencl_devices().why_empty);
}

}  // namespace sylvite::detail
