// The main function of every operator's generator: Halide's own, and one more mode.
//
//   GENERATOR --signatures NAME SPEC [NAME SPEC ...]
//
// prints a line for each pair, with the generated function's arguments in order, each as
// "name=role:type:rank". The role is input, output or scalar. A scalar has its C type, and a buffer
// the name that Halide gives its type.
#include <Halide.h>

#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

namespace {

using namespace Halide;
using namespace Halide::Internal;

void print_signature(const std::string& name, const std::string& spec) {
  const AbstractGeneratorPtr generator =
      GeneratorRegistry::create(name, GeneratorContext(get_host_target()));
  if (!generator) throw std::runtime_error("there is no generator called " + name);
  generator->set_generatorparam_value("spec", spec);
  for (const AbstractGenerator::ArgInfo& argument : generator->arginfos()) {
    if (argument.kind == ArgInfoKind::Scalar) {
      std::cout << argument.name << "=scalar:" << type_to_c_type(argument.types.at(0), false)
                << ":0 ";
      continue;
    }
    // An output that is a Tuple has a buffer for each of its values.
    for (std::size_t i = 0; i < std::max<std::size_t>(argument.types.size(), 1); ++i) {
      std::cout << argument.name << (argument.types.size() > 1 ? std::to_string(i) : "")
                << (argument.dir == ArgInfoDirection::Input ? "=input:" : "=output:");
      if (!argument.types.empty()) std::cout << argument.types[i];
      std::cout << ':' << argument.dimensions << ' ';
    }
  }
  std::cout << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.empty() || words[0] != "--signatures") {
    // Halide refuses a parameter with no value, which a variant with an empty spec would have.
    const auto is_empty = [](const std::string& word) {
      return word == "spec=" || word == "knobs=";
    };
    const auto count = std::remove_if(argv, argv + argc, is_empty) - argv;
    return generate_filter_main(static_cast<int>(count), argv);
  }
  for (std::size_t i = 1; i < words.size(); i += 2) print_signature(words[i], words.at(i + 1));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
} catch (const Halide::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
