// The floating-point element types, as specs name them. No Halide include.
#pragma once

#include <array>
#include <string>

#include "generators/shared/fields.h"

namespace sylvite {

// In the order of sylvite_dtype.
enum class Element { f16, bf16, f32, f64 };

inline void declare_element(SpecFields& field, const std::string& name, Element& member) {
  field(name, member, {"f16", "bf16", "f32", "f64"});
}

constexpr const char* word_for(Element element) {
  return std::array{"f16", "bf16", "f32", "f64"}.at(static_cast<std::size_t>(element));
}

// The type that arithmetic on `element` is done in.
constexpr Element arithmetic_of(Element element) {
  return element == Element::f64 ? Element::f64 : Element::f32;
}

constexpr int bytes_of(Element element) {
  if (element == Element::f64) return 8;
  return element == Element::f32 ? 4 : 2;
}

}  // namespace sylvite
