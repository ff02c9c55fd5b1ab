#include <cstring>
#include <sylvite/latch.hpp>

#include "runtime/python/native/binding.h"

namespace sylvite::python {
namespace {

constexpr std::size_t row_bytes = sizeof(LatchTable::triplets[0]);

// Tables cross as bytes, six to a row.
nb::bytes rows_of(const LatchTable& table) {
  return nb::bytes(static_cast<const void*>(table.triplets), table.rows * row_bytes);
}

void detect(const Runner& runner, nb::handle image, const Object& mask, nb::handle keypoints,
            nb::handle count, int threshold, bool spread) {
  const sylvite_detect_within_options options{threshold, spread ? 1 : 0};
  runner.run(sylvite_detect_within, array(image, "image").get(), array(mask, "mask").get(),
             array(keypoints, "keypoints").get(), array(count, "count").get(), &options);
}

void latch(const Runner& runner, nb::handle image, nb::handle keypoints, nb::handle descriptors,
           nb::handle valid, int mode, const std::optional<nb::bytes>& rows) {
  LatchTable table{};
  if (rows) {
    table.rows = static_cast<int>(rows->size() / row_bytes);
    std::memcpy(table.triplets, rows->data(), std::min(rows->size(), sizeof table.triplets));
  }
  const sylvite_latch_options options{static_cast<sylvite_latch_mode>(mode),
                                      rows ? &table : nullptr};
  runner.run(sylvite_latch, array(image, "image").get(), array(keypoints, "keypoints").get(),
             array(descriptors, "descriptors").get(), array(valid, "valid").get(), &options);
}

const Binding binding([](nb::module_& module) {
  module.def("detect", detect);
  module.def("latch", latch);
  module.def("default_latch_table", [] { return rows_of(default_latch_table()); });
  module.def("parse_latch_table", [](const nb::bytes& text) {
    return rows_of(parse_latch_table({text.c_str(), text.size()}));
  });
});

}  // namespace
}  // namespace sylvite::python
