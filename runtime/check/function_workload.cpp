#include "runtime/check/function_workload.h"

#include <algorithm>
#include <array>
#include <set>

namespace sylvite::checker {
namespace {

std::size_t function_index(const detail::Catalog& catalog, const Assignments& fields) {
  const auto given = fields.find("function");
  for (std::size_t i = 0; i < catalog.functions.size(); ++i) {
    if (given == fields.end() || given->second == catalog.functions[i].name) return i;
  }
  throw std::invalid_argument(std::string(catalog.operator_name) + " has no such function");
}

double parse_scalar(const std::string& name, const std::string& text) {
  if (text == "no" || text == "yes") return text == "yes" ? 1 : 0;
  std::istringstream in(text);
  double value = 0;
  if (in >> value && in.eof()) return value;
  throw std::invalid_argument(name + " must be a number, not '" + text + "'");
}

// Sizes up to this are taken to be structure, such as the channels of a pixel, and are never
// changed.
constexpr double small_size = 8;

// Gives the large sizes these values, from the innermost outwards. Any others get the last.
Assignments with_sizes(const sdk::Function& function, const detail::Bindings& bindings,
                       const std::array<int, 3>& values) {
  Assignments changes;
  for (std::size_t i = function.sizes.size(); i-- > 0;) {
    if (bindings.sizes.at(i) <= small_size) continue;
    const int value = values.at(std::min(changes.size(), values.size() - 1));
    changes[function.sizes[i]] = std::to_string(value);
  }
  return changes;
}

}  // namespace

FunctionWorkload::FunctionWorkload(const detail::Catalog& catalog, const Assignments& fields)
    : index(function_index(catalog, fields)), function(&catalog.functions[index]) {
  Assignments rest = fields;
  rest.erase("function");
  for (std::size_t i = 0; i < function->sizes.size(); ++i) {
    const std::string name = function->sizes[i];
    const auto given = rest.extract(name);
    if (!given) throw std::invalid_argument("the workload lacks " + name);
    bindings.sizes.at(i) = parse_integer(name, given.mapped());
    if (bindings.sizes.at(i) < 1) throw std::invalid_argument(name + " must be positive");
  }
  for (std::size_t i = 0; i < function->parameters.size(); ++i) {
    const sdk::Parameter& parameter = function->parameters[i];
    if (parameter.is_tensor()) continue;
    const auto given = rest.extract(parameter.name);
    if (!given && !parameter.has_default) {
      throw std::invalid_argument(std::string("the workload lacks ") + parameter.name);
    }
    bindings.scalars.at(i) =
        given ? parse_scalar(parameter.name, given.mapped()) : parameter.default_value;
    detail::check_scalar(parameter, bindings.scalars.at(i));
  }

  Assignments unknown = rest;
  for (const sdk::Form& each : function->forms) {
    bool fits = bindings.agree_with(each);
    for (const auto& [name, value] : parse_assignments(each.spec)) {
      unknown.erase(name);
      fits = fits && (rest.count(name) == 0 || rest.at(name) == value);
    }
    if (fits) form = &each;
  }
  if (!unknown.empty()) throw std::invalid_argument("there is no field " + unknown.begin()->first);
  if (!form) throw std::invalid_argument("no variant has the workload's fields");
}

std::vector<FunctionWorkload> awkward_workloads(const detail::Catalog& catalog,
                                                const std::string& workload) {
  Assignments fields = parse_assignments(workload);
  const sdk::Function& function = catalog.functions[function_index(catalog, fields)];
  // The checker asks about one field at a time, so a size or a scalar may be missing.
  for (const char* size : function.sizes) fields.emplace(size, "1000");
  for (const sdk::Parameter& parameter : function.parameters) {
    if (parameter.is_tensor() || parameter.has_default) continue;
    fields.emplace(parameter.name,
                   std::to_string(std::clamp(1.0, parameter.least, parameter.most)));
  }

  std::vector<Assignments> changes;
  for (const char* text : function.checked) changes.push_back(parse_assignments(text));
  if (changes.empty()) {
    const FunctionWorkload whole(catalog, fields);
    for (const auto& values : {std::array{531, 37, 2}, {1, 1, 1}, {19, 133, 3}}) {
      changes.push_back(with_sizes(function, whole.bindings, values));
    }
  }
  std::vector<FunctionWorkload> small;
  for (Assignments& changed : changes) {
    changed.insert(fields.begin(), fields.end());
    small.emplace_back(catalog, changed);
  }
  return small;
}

}  // namespace sylvite::checker
