// Boost.Compute sorts in place, so its time includes a copy of the keys.
#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute/algorithm/sort.hpp>

#include "apps/bench/lists.h"

namespace sylvite::bench {
namespace {

namespace compute = boost::compute;

void sort_keys(const Context& context, const ListBuffers::Set& set) {
  const Tensor& keys = fresh_keys(context, set);
  const compute::buffer buffer(static_cast<cl_mem>(keys.data));
  compute::command_queue queue(static_cast<cl_command_queue>(context.stream()));
  compute::sort(compute::make_buffer_iterator<cl_uint>(buffer, 0),
                compute::make_buffer_iterator<cl_uint>(buffer, keys.shape[0]), queue);
}

const Suite suite([](const Device& device) {
  if (device.backend != SYLVITE_OPENCL) return;
  for (const ListWorkload& workload : at_each_length(device, "u32", {SYLVITE_UINT32})) {
    add_on_lists("sort", device, workload, "boost_compute", sort_keys);
  }
});

}  // namespace
}  // namespace sylvite::bench
