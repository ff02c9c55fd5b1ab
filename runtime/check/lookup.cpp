// Finds things by name in the build's tables.
#include "runtime/check/build_info.h"
#include "runtime/check/function_problems.h"
#include "runtime/core/device_fit.h"
#include "runtime/core/error.h"
#include "runtime/packs/loaded_operator.h"

namespace sylvite::checker {
namespace {

std::deque<BuiltOperator>& known_operators() {
  static auto* all = new std::deque<BuiltOperator>(built_in_operators());
  return *all;
}

}  // namespace

BuiltOperator::BuiltOperator(const detail::Catalog& its_catalog, ProblemFactory its_problems)
    : name(its_catalog.operator_name),
      catalog(&its_catalog),
      problems(std::move(its_problems)),
      knobs{&its_catalog.rules} {
  for (const sdk::Variant& variant : catalog->variants) variants.emplace(variant.name, variant);
  for (const sdk::Workload& workload : catalog->workloads) {
    workloads.push_back({workload.name, workload.on, workload.call});
  }
}

BuiltOperator::BuiltOperator(const sdk::Operator& described)
    : BuiltOperator(*described.catalog, function_problems(described)) {}

const std::deque<BuiltOperator>& operators() { return known_operators(); }

std::string add_operator(const std::string& name_or_pack) {
  if (std::filesystem::path(name_or_pack).extension() != ".pack") {
    return operator_named(name_or_pack).name;
  }
  const std::filesystem::path pack =
      std::filesystem::weakly_canonical(std::filesystem::absolute(name_or_pack));
  for (const BuiltOperator& op : operators()) {
    if (op.pack == pack) return op.name;
  }
  BuiltOperator added(detail::load_operator(name_or_pack));
  added.pack = pack;
  for (const BuiltOperator& op : operators()) {
    detail::require(op.name != added.name, name_or_pack, " holds ", op.name,
                    ", and there is already an operator of that name");
  }
  return known_operators().emplace_back(std::move(added)).name;
}

const BuiltOperator& operator_named(const std::string& name) {
  std::string known;
  for (const BuiltOperator& op : operators()) {
    if (op.name == name) return op;
    known += (known.empty() ? "" : ", ") + op.name;
  }
  throw std::runtime_error("there is no operator '" + name + "'; this build has " +
                           (known.empty() ? "none" : known));
}

std::vector<detail::Kernel> built_kernels(const std::string& op, const std::string& variant,
                                          const Device& device) {
  std::vector<detail::Kernel> kernels;
  for (const detail::Kernel& kernel : operator_named(op).catalog->kernels) {
    if (variant == kernel.variant && detail::runs_on(kernel, device)) kernels.push_back(kernel);
  }
  return kernels;
}

detail::Kernel default_kernel(const std::string& op, const std::string& variant,
                              const Device& device) {
  // The catalog lists the best level of CPU first.
  for (const detail::Kernel& kernel : built_kernels(op, variant, device)) {
    if (kernel.tuning.is_default()) return kernel;
  }
  throw std::runtime_error("this build has no variant " + variant + " for " + device.id);
}

}  // namespace sylvite::checker
