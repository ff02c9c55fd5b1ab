// Every kernel enters dispatch here, whether its operator is built in or the user's own, and
// whether its tuning was compiled in or loaded from a pack.
#pragma once

#include <string_view>
#include <vector>

#include "runtime/core/knob_values.h"

namespace sylvite::detail {

// One variant on one back end.
struct RegisteredVariant {
  std::string_view name;
  // Those of loaded packs come first, so that they win a tie. The rest are in the catalog's order.
  std::vector<Kernel> kernels;
  std::vector<KnobValues> values;  // One for each kernel.

  [[nodiscard]] const void* spec() const { return values.front().spec(); }
};

// In the manifest's order. The result stays valid, and the same, until the process ends; after a
// pack is loaded, the next call returns a new one.
const std::vector<RegisteredVariant>& registered_variants(const Catalog& catalog, Backend backend);

}  // namespace sylvite::detail
