// How many cores this process may keep busy.
#pragma once

#include <optional>
#include <string>

namespace sylvite::detail {

// The cores of the calling thread's affinity mask, or fewer if a cgroup's quota allows fewer.
int usable_cores();

// The tightest CPU quota of the process's cgroups and their parents, rounded up to whole cores.
// `root` is put before /proc and /sys, so that tests can supply their own.
std::optional<int> cgroup_quota(const std::string& root);

}  // namespace sylvite::detail
