#pragma once

#include <string_view>

namespace sylvite::test {

// Gives the bytes to each reader of ours that they may be meant for. Returns how many took them;
// a refusal must be a runtime_error.
int read_as_anything(std::string_view bytes);

}  // namespace sylvite::test
