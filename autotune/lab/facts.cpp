#include "autotune/lab/facts.h"

#include <sstream>

#include "autotune/records/files.h"
#include "generators/shared/fields.h"

namespace sylvite::tune {

std::filesystem::path facts_file(std::filesystem::path library) {
  return library.replace_extension(".facts");
}

Facts read_facts(const std::filesystem::path& file) {
  Assignments values;
  std::istringstream lines(read_file(file));
  for (std::string line; std::getline(lines, line);) {
    const std::size_t space = line.find(' ');
    values[line.substr(0, space)] = line.substr(space + 1);
  }
  const auto text = [&](const std::string& name) {
    if (values.count(name) == 0) throw std::runtime_error(file.string() + " lacks " + name);
    return values.at(name);
  };
  const auto number = [&](const std::string& name) { return parse_integer(name, text(name)); };
  return {text("code"),
          {number("block_threads"), number("shared_bytes"), number("float64") != 0,
           number("cuda_capability"), number("warps") != 0}};
}

}  // namespace sylvite::tune
