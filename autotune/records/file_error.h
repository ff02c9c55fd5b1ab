#pragma once

#include <cerrno>
#include <filesystem>
#include <string>
#include <system_error>

namespace sylvite::tune {

// Throws "cannot ACTION FILE: " and the reason in errno.
[[noreturn]] inline void fail_to(const char* action, const std::filesystem::path& file) {
  throw std::system_error(errno, std::generic_category(),
                          std::string("cannot ") + action + " " + file.string());
}

}  // namespace sylvite::tune
