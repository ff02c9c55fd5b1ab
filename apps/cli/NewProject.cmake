# Writes new_project.cpp, which holds the files that `sylvite new` starts from.
file(GLOB templates CONFIGURE_DEPENDS new_project/*.in ${PROJECT_SOURCE_DIR}/generators/skeleton/*
     ${PROJECT_SOURCE_DIR}/schedules/skeleton/* ${PROJECT_SOURCE_DIR}/tests/skeleton/*.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${templates})
set(rows "")
foreach(template IN LISTS templates)
  cmake_path(GET template FILENAME name)
  string(REGEX REPLACE "\\.in$" "" name ${name})
  file(READ ${template} text)
  string(APPEND rows "    {\"${name}\", R\"template(${text})template\"},\n")
endforeach()
file(CONFIGURE OUTPUT new_project.cpp @ONLY CONTENT [[
#include "apps/cli/new_project.h"

std::map<std::string, std::string> sylvite::cli::new_project_files() {
  return {
@rows@  };
}
]])
