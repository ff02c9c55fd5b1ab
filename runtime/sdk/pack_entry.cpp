// Linked into every pack, and not into the library. It stands in for the library's functions,
// through the table that the pack is given when it is loaded.
#include "sylvite/sdk/host.hpp"

namespace {

const sylvite::sdk::Host* host = nullptr;

}  // namespace

extern "C" {

void sylvite_pack_bind(const sylvite::sdk::Host* loader) { host = loader; }

const sylvite::sdk::Host* sylvite_sdk_host() { return host; }

const char* sylvite_last_error() { return host->last_error(); }

sylvite_tensor sylvite_tensor_dense(void* data, sylvite_backend location, sylvite_dtype dtype,
                                    int rank, const int64_t* shape) {
  return host->tensor_dense(data, location, dtype, rank, shape);
}

size_t sylvite_dtype_size(sylvite_dtype dtype) { return host->dtype_size(dtype); }
}
