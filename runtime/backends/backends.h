// The entry points of the back ends. Each list is made on first use, which loads the driver.
#pragma once

#include "runtime/core/queue.h"

namespace sylvite::detail {

const DeviceList& cpu_devices();
const DeviceList& cuda_devices();
const DeviceList& opencl_devices();

// `device` comes from cuda_devices().
OpenQueue adopt_cuda_stream(DeviceHandle& device, void* stream);
OpenQueue adopt_opencl_queue(void* queue);

}  // namespace sylvite::detail
