// An operator's Spec and Knobs, held as bytes by code that does not know their types.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "runtime/core/catalog.h"

namespace sylvite::detail {

class KnobValues {
 public:
  // Throws std::invalid_argument for a knob or a value that the operator does not declare.
  KnobValues(const sdk::KnobRules& rules, const char* spec, const char* knobs, Backend backend);

  [[nodiscard]] const void* spec() const { return spec_.data(); }
  [[nodiscard]] const void* knobs() const { return knobs_.data(); }
  [[nodiscard]] bool valid(const DeviceLimits& limits) const;
  // Every knob, with its default where the text left it out.
  [[nodiscard]] const std::vector<Knob>& declared() const { return declared_; }
  [[nodiscard]] int registers() const { return registers_; }

 private:
  const sdk::KnobRules* rules_;
  std::vector<std::byte> spec_, knobs_;
  std::vector<Knob> declared_;
  int registers_ = 0;
};

}  // namespace sylvite::detail
