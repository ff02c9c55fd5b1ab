// The threads that run parallel loops on the CPU. Halide's own pool cannot follow the process's
// share of the cores, and crashes a forked child at exit.
#pragma once

namespace sylvite::detail {

// Returns 0, or a failure. It must not throw.
using Task = int (*)(void* state, int index);

// Runs tasks 0 to count - 1 on the calling thread and the pool's. Once one fails, the tasks not yet
// handed out are dropped and its result is returned. A task may run a loop of its own: `threads`
// caps the threads of the outermost loop and all loops within it, and 0 is the process's default.
int parallel_for(int count, int threads, Task task, void* state);

}  // namespace sylvite::detail
