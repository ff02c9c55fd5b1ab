#include "generators/compiler/side_files.h"

#include <fstream>
#include <sstream>

#include "generators/compiler/halide_ir.h"

namespace sylvite {
namespace {

void write(const std::string& file, const std::string& text) {
  std::ofstream out(file, std::ios::binary);
  out << text << std::flush;
  ir::require(out.good(), "cannot write " + file);
}

}  // namespace

void write_side_files(const std::string& prefix, const Compiled& compiled,
                      const std::string& knobs) {
  const KernelNeeds& needs = compiled.needs;
  std::ostringstream facts;
  facts << "code " << compiled.code_hash << "\nknobs " << knobs << "\nblock_threads "
        << needs.block_threads << "\nshared_bytes " << needs.shared_bytes << "\nfloat64 "
        << needs.float64 << "\ncuda_capability " << needs.cuda_capability << "\nwarps "
        << needs.warps << '\n';
  write(prefix + ".facts", facts.str());
  if (!compiled.source.empty()) write(prefix + ".device_code", compiled.source);
}

}  // namespace sylvite
