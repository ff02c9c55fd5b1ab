#include "autotune/lab/linker.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>

#include <cstdlib>
#include <iomanip>
#include <sstream>

#include "runtime/programs/installation.h"

namespace sylvite::tune {
namespace {

// The file of a library that this program runs with. A machine with no compiler has no libc.so or
// libm.so for a linker to find.
std::string file_of(const char* library) {
  link_map* map = nullptr;
  dlinfo(dlopen(library, RTLD_LAZY), RTLD_DI_LINKMAP, static_cast<void*>(&map));
  return map->l_name;
}

}  // namespace

std::vector<std::string> link_command(const std::filesystem::path& library,
                                      const std::filesystem::path& object,
                                      const std::vector<std::string>& options) {
  const char* chosen = std::getenv("SYLVITE_LINKER");  // NOLINT(concurrency-mt-unsafe)
  std::istringstream words(chosen ? chosen : "");
  std::vector<std::string> command;
  for (std::string word; words >> std::quoted(word);) command.push_back(word);
  if (command.empty()) command = {"ld"};
  command.insert(command.end(),
                 {"-shared", "-s", "--eh-frame-hdr", "-z", "noexecstack", "-o", library, object});
  command.insert(command.end(), options.begin(), options.end());
  command.insert(command.end(), {file_of(LIBM_SO), file_of(LIBC_SO)});
  return command;
}

std::vector<std::string> pack_link_options() {
  const std::filesystem::path tools = programs::tools_folder();
  return {tools / "halide_hooks.o", tools / "halide_runtime.o", tools / "pack_entry.o",
          "--gc-sections", "--version-script=" + (tools / "pack_exports.map").string()};
}

}  // namespace sylvite::tune
