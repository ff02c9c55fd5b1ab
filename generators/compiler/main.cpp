// The main function of every operator's generator: Halide's own, and one more mode.
//
//   GENERATOR --signatures NAME SPEC [NAME SPEC ...]
//
// prints a line for each pair, with the generated function's arguments in order as "name=type". The
// type is "buffer" or a scalar's C type.
#include <Halide.h>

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
      std::cout << argument.name << '=' << type_to_c_type(argument.types.at(0), false) << ' ';
    } else if (argument.types.size() <= 1) {
      std::cout << argument.name << "=buffer ";
    } else {
      // An output that is a Tuple has a buffer for each of its values.
      for (std::size_t i = 0; i < argument.types.size(); ++i) {
        std::cout << argument.name << i << "=buffer ";
      }
    }
  }
  std::cout << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.empty() || words[0] != "--signatures") return generate_filter_main(argc, argv);
  for (std::size_t i = 1; i < words.size(); i += 2) print_signature(words[i], words.at(i + 1));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
} catch (const Halide::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
