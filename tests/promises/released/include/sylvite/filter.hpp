// The C++ form of filter.h.
#pragma once

#include <memory>

#include "sylvite/core.hpp"
#include "sylvite/filter.h"

namespace sylvite {

// Copies share one prepared filter, which keeps its context alive.
class Filter {
 public:
  Filter() = default;  // A single 1.
  Filter(const Context& context, const Tensor& taps) {
    sylvite_filter* filter = nullptr;
    check(sylvite_filter_create(context.get(), &taps, &filter));
    handle_.reset(filter, [context](sylvite_filter* made) { sylvite_filter_destroy(made); });
  }

  [[nodiscard]] const sylvite_filter* get() const { return handle_.get(); }

 private:
  std::shared_ptr<sylvite_filter> handle_;
};

struct Padding : sylvite_padding {
  Padding(int all = 0) : Padding(all, all) {}
  Padding(int x, int y) : Padding(x, x, y, y) {}
  Padding(int left, int right, int top, int bottom) : sylvite_padding{left, right, top, bottom} {}
};

}  // namespace sylvite
