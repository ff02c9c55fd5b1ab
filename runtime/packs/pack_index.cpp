#include "runtime/packs/pack_index.h"

#include <iomanip>
#include <sstream>
#include <stdexcept>

#include "generators/shared/backend.h"

namespace sylvite::detail {
namespace {

template <class Row, class Number, class Visit>
void for_each_field(Row& row, Number& backend, const Visit& visit) {
  for (auto* text : {&row.operator_name, &row.variant, &row.instruction_set, &row.default_code,
                     &row.knobs, &row.device, &row.architecture, &row.workload, &row.code}) {
    visit(std::quoted(*text));
  }
  const auto numbers = [&](auto&... each) { (visit(each), ...); };
  numbers(backend, row.size, row.timed_on_other_code, row.part, row.needs.block_threads,
          row.needs.shared_bytes, row.needs.float64, row.needs.cuda_capability, row.needs.warps,
          row.needs_avx512);
}

}  // namespace

std::string index_text(const std::vector<PackRow>& rows) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  out.precision(17);
  for (const PackRow& row : rows) {
    const std::size_t backend = row.backend;
    for_each_field(row, backend, [&](const auto& field) { out << field << ' '; });
    out << '\n';
  }
  return out.str();
}

std::vector<PackRow> parse_index(const std::string& text, std::size_t parts) {
  std::istringstream in(text);
  in.imbue(std::locale::classic());
  std::vector<PackRow> rows;
  while (!(in >> std::ws).eof()) {
    PackRow& row = rows.emplace_back();
    std::size_t backend = 0;
    for_each_field(row, backend, [&](auto&& field) { in >> field; });
    if (!in || backend >= all_backends.size() || row.part >= parts || row.device.empty()) {
      throw std::invalid_argument("row " + std::to_string(rows.size()) + " is malformed");
    }
    row.backend = static_cast<Backend>(backend);
  }
  return rows;
}

}  // namespace sylvite::detail
