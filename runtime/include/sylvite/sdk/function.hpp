// A public function, as a generator's signature and the manifest describe it. From this the library
// checks a call's arguments, the checker makes test problems, and Python makes a function.
#pragma once

#include <cstdint>

#include "sylvite/core.hpp"
#include "sylvite/sdk/arguments.hpp"
#include "sylvite/sdk/span.hpp"

namespace sylvite::sdk {

// generators/planner/functions.py refuses a function with more parameters or sizes than this.
inline constexpr std::size_t max_parameters = 32;

// One dimension of a tensor.
struct Extent {
  const char* text;  // As the manifest has it: "rows", or "2 * columns + 1".
  int size;          // If the text is just the name of a size, its index. Otherwise -1.
  // Takes the values of the function's sizes and of its parameters.
  double (*evaluate)(const double* sizes, const double* scalars);
};

enum class Role : std::uint8_t { input, output, flag, integer, real };

struct Parameter {
  const char* name;
  Role role;
  ArgumentSlot slot;
  Span<Extent> shape;
  bool optional;     // Whether a tensor may be null.
  bool any_strides;  // If not, the elements along the last dimension must be adjacent.
  // A scalar's range. For a tensor of integers, that of the values which the checker fills it with.
  double least, most;
  bool has_default;
  double default_value;

  [[nodiscard]] bool is_tensor() const { return role == Role::input || role == Role::output; }
};

// A scalar parameter that a variant has compiled in.
struct FixedScalar {
  std::size_t parameter;
  double value;
};

// The arguments that one variant of the function's generator takes.
struct Form {
  const char* variant;
  const char* spec;
  const DType* types;  // One for each tensor.
  Span<FixedScalar> fixed;
};

struct Argument {
  const Tensor* tensor;
  double scalar;
};

// The library's side of a call in progress.
struct RunningCall;

struct Function {
  const char* name;
  Span<Parameter> parameters;  // The inputs, then the outputs, then the scalars.
  Span<const char*> sizes;     // The names that the shapes use.
  Span<Form> forms;
  // The operator's own driver. If it is null, the library launches the first form that fits.
  sylvite_status (*drive)(RunningCall* call, const Argument* arguments);
  const char* backward;       // The function that gives this one's gradients, or empty.
  Span<const char*> checked;  // Changes to a workload that make the checker's small problems.
  double tolerance;           // Of the relative error. 0 for the usual one of the output's type.
};

}  // namespace sylvite::sdk
