#include "runtime/packs/loaded_operator.h"

#include "runtime/packs/native_code.h"
#include "runtime/packs/pack_file.h"

namespace sylvite::detail {

const sdk::Operator& load_operator(const std::string& file) {
  const PackFile pack = read_pack(file, "operator", "build the operator's project again");
  const NativeCode code(pack.parts.front(), file);
  return *code.function<const sdk::Operator*()>("sylvite_pack_operator")();
}

}  // namespace sylvite::detail
