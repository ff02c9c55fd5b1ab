#include <filesystem>
#include <fstream>
#include <iostream>
#include <memory>
#include <regex>

#include "apps/cli/command.h"
#include "apps/cli/new_project.h"
#include "runtime/check/build_info.h"

namespace sylvite::cli {
namespace {

namespace fs = std::filesystem;

// The name becomes a namespace, a header and a C function beside sylvite's own.
constexpr const char* reserved_names =
    " allocate and argsort auto bool break call case catch char check checker class const context "
    "copy"
    " core default delete detail detect device devices dlpack do double dtype else enum error "
    "export extern filter"
    " float for free friend guard histogram if inline int ir long namespace new not operator or "
    "private"
    " public register return sdk short signed static status struct switch sylvite synchronize "
    "template"
    " tensor test this throw try union unsigned using version view void while xor"
    " array backend knob knobs machine pass passes shape signature spec stages ";

void require_usable_name(const std::string& name) {
  if (name.size() > 64 || !std::regex_match(name, std::regex("[a-z][a-z0-9]*(_[a-z0-9]+)*"))) {
    throw CLI::ValidationError("NAME", "takes a name such as box_blur, of at most 64 characters");
  }
  const auto& built = checker::operators();
  if (std::string(reserved_names).find(' ' + name + ' ') != std::string::npos ||
      std::any_of(built.begin(), built.end(), [&](const auto& op) { return op.name == name; })) {
    throw CLI::ValidationError("NAME", "C++ or sylvite already uses the name " + name);
  }
}

std::string camel_case(const std::string& name) {
  std::string camel;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const bool starts_word = i == 0 || name[i - 1] == '_';
    if (name[i] != '_') camel += static_cast<char>(starts_word ? std::toupper(name[i]) : name[i]);
  }
  return camel;
}

// In sylvite's own tree, the skeleton's files are in several folders. Here they are in one.
std::string adapted(std::string text, const std::string& name) {
  text = std::regex_replace(text, std::regex("(generators|schedules)/skeleton/"), "");
  text = std::regex_replace(text, std::regex("skeleton"), name);
  return std::regex_replace(text, std::regex("Skeleton"), camel_case(name));
}

void create_project(const std::string& name) {
  require_usable_name(name);
  if (fs::exists(fs::symlink_status(name))) throw std::runtime_error(name + " exists already");
  fs::create_directory(name);
  for (const auto& [file, text] : new_project_files()) {
    std::ofstream out(fs::path(name) / file, std::ios::binary);
    if (out << adapted(text, name) << std::flush) continue;
    fs::remove_all(name);
    throw std::runtime_error("cannot write " + (fs::path(name) / file).string());
  }
  std::cout << "wrote " << name << "/; its README.md says how to build, check and tune it\n";
}

void define_new(CLI::App& app) {
  const auto name = std::make_shared<std::string>();
  app.add_option("NAME", *name, "Of the operator and of its new folder, such as box_blur")
      ->required();
  app.callback([name] { create_project(*name); });
}

const Command new_command("new", "Start a project for an operator of your own", define_new);

}  // namespace
}  // namespace sylvite::cli
