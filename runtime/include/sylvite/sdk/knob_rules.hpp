// An operator's `Spec` and `Knobs`, for a library that knows them only as text and as bytes.
#pragma once

#include <cstddef>
#include <cstring>
#include <string>
#include <type_traits>

#include "generators/shared/fields.h"
#include "generators/shared/knobs.h"

namespace sylvite::sdk {

// Told of each knob that is declared, with the values that it allows.
struct KnobVisitor {
  void (*visit)(void* state, const char* name, int value, int default_value, const int* allowed,
                std::size_t count) = nullptr;
  void* state = nullptr;
};

struct KnobRules {
  std::size_t spec_bytes, knobs_bytes;
  // Writes a Spec and a Knobs from their "name:value,name:value" forms. Returns null, or else what
  // is wrong with the text, which stays valid until this thread's next call.
  const char* (*read)(const char* spec_text, const char* knobs_text, sylvite_backend backend,
                      void* spec, void* knobs, KnobVisitor visitor);
  // Takes what `read` wrote.
  bool (*valid)(const void* spec, const void* knobs, const DeviceLimits& limits);
};

template <class Spec, class Knobs>
const char* read_knobs(const char* spec_text, const char* knobs_text, sylvite_backend backend,
                       void* spec, void* knobs, KnobVisitor visitor) try {
  static_assert(std::is_trivially_copyable_v<Spec> && std::is_trivially_copyable_v<Knobs>,
                "a Spec and a Knobs hold only numbers and enums");
  const auto parsed = SpecFields::parse<Spec>(spec_text);
  KnobList list(knobs_text);
  const auto resolved = list.resolve<Knobs>(parsed, backend);
  std::memcpy(spec, &parsed, sizeof parsed);
  std::memcpy(knobs, &resolved, sizeof resolved);
  for (const Knob& knob : list.declared()) {
    if (!visitor.visit) break;
    visitor.visit(visitor.state, knob.name.c_str(), knob.value, knob.default_value,
                  knob.allowed.data(), knob.allowed.size());
  }
  return nullptr;
} catch (const std::invalid_argument& error) {
  thread_local std::string objection;
  objection = error.what();
  return objection.c_str();
}

template <class Spec, class Knobs>
bool knobs_are_valid(const void* spec, const void* knobs, const DeviceLimits& limits) {
  return static_cast<const Knobs*>(knobs)->valid(*static_cast<const Spec*>(spec), limits);
}

template <class Spec, class Knobs>
constexpr KnobRules rules_of() {
  return {sizeof(Spec), sizeof(Knobs), read_knobs<Spec, Knobs>, knobs_are_valid<Spec, Knobs>};
}

}  // namespace sylvite::sdk
