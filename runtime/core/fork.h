// What a forked child may use of the drivers and contexts that it inherits.
#pragma once

#include <atomic>

#include "sylvite/core.h"

namespace sylvite::detail {

// The GPU drivers that the library has loaded, or is loading.
inline std::atomic<int> loaded_drivers{0};

// Whether this process was forked after a GPU driver was loaded, and the back end needs one. The
// driver's threads and device mappings stayed with the parent, so any call into it, even one that
// frees something, may crash or hang. This holds for all drivers, since they share libraries.
bool is_lost_to_fork(sylvite_backend backend);
void require_not_lost_to_fork(sylvite_backend backend);

// In a child, a tracked context that another thread of the parent was using is made usable again.
void track_context(sylvite_context& context);
void untrack_context(sylvite_context& context);

}  // namespace sylvite::detail
