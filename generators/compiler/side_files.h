// What a generator writes beside its object, for the build and the tuner to read.
#pragma once

#include <string>

#include "generators/compiler/compile.h"

namespace sylvite {

// PREFIX.facts has a "name value" line for each of code, knobs, block_threads, shared_bytes,
// float64, cuda_capability and warps. PREFIX.device_code has the GPU kernels' source, if there is
// any.
void write_side_files(const std::string& prefix, const Compiled& compiled,
                      const std::string& knobs);

}  // namespace sylvite
