// Finds things by name in the build's tables.
#include "runtime/check/build_info.h"
#include "runtime/core/tuning_choice.h"

namespace sylvite::checker {

const BuiltOperator& operator_named(const std::string& name) {
  std::string known;
  for (const BuiltOperator& op : build_info().operators) {
    if (op.name == name) return op;
    known += (known.empty() ? "" : ", ") + op.name;
  }
  throw std::runtime_error("there is no operator '" + name + "'; this build has " +
                           (known.empty() ? "none" : known));
}

std::vector<detail::Kernel> built_kernels(const std::string& op, const std::string& variant,
                                          const Device& device) {
  std::vector<detail::Kernel> kernels;
  for (const detail::Catalog* catalog : detail::catalogs()) {
    if (op != catalog->operator_name) continue;
    for (const detail::Kernel& kernel : catalog->kernels) {
      if (variant == kernel.variant && detail::runs_on(kernel, device)) kernels.push_back(kernel);
    }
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
