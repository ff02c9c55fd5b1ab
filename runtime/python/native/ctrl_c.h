// Lets Ctrl-C stop a long call on the CPU.
#pragma once

namespace sylvite::python {

// Call once, when the module is imported.
void watch_ctrl_c();

// Call before each of the library's calls. It then runs for a while before the first look.
void restart_ctrl_c_timer();

// The library's interrupt callback. If it returns nonzero, the caller must raise KeyboardInterrupt.
int ctrl_c_was_pressed(void* unused) noexcept;

}  // namespace sylvite::python
