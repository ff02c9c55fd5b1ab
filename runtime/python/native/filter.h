// What the bindings of upfirdn2d and filtered_lrelu share.
#pragma once

#include <sylvite/filter.h>

#include "runtime/python/native/binding.h"

namespace sylvite::python {

struct Filter {
  Filter(const Runner& runner, nb::handle taps) : context(runner.context()) {
    const Array values(taps, "the filter");
    const WithoutGil released(context);
    sylvite_filter* made = nullptr;
    check(sylvite_filter_create(context.get(), values.get(), &made));
    prepared.reset(made);
  }

  Context context;  // It must outlive the filter.
  std::unique_ptr<sylvite_filter, void (*)(sylvite_filter*)> prepared{nullptr,
                                                                      sylvite_filter_destroy};
};

using OptionalFilter = std::optional<const Filter*>;
using Sides = std::array<int, 4>;

inline const sylvite_filter* prepared(const OptionalFilter& filter) {
  return filter ? (*filter)->prepared.get() : nullptr;
}

inline sylvite_padding padding_of(const Sides& s) { return {s[0], s[1], s[2], s[3]}; }

}  // namespace sylvite::python
