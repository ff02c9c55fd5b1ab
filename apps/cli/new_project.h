// The files of a new operator's project. CMake writes them from the skeleton.
#pragma once

#include <map>
#include <string>

namespace sylvite::cli {

// The text of each, by its name. The operator in them is called skeleton.
std::map<std::string, std::string> new_project_files();

}  // namespace sylvite::cli
