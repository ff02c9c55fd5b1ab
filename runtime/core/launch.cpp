#include "runtime/core/launch.h"

#include <cstdlib>

#include "runtime/core/error.h"
#include "runtime/core/invocation.h"

namespace sylvite::detail {
namespace {

void expect(bool condition, const Kernel& kernel, const char* what) {
  if (!condition) fail(SYLVITE_INTERNAL_ERROR, kernel.variant, " was given the wrong ", what);
}

void bind(BoundBuffer& bound, const Tensor& tensor, const halide_filter_argument_t& parameter,
          bool on_host) {
  const ByteRange range = byte_range(tensor);
  if (range.size() > max_buffer_bytes) {
    fail(SYLVITE_LIMIT_EXCEEDED, parameter.name, " spans 2 GiB or more");
  }
  for (int d = 0; d < tensor.rank; ++d) {
    const auto [extent, stride] = dimension(tensor, tensor.rank - 1 - d);
    // Only a dimension that is never stepped along can have a stride this large.
    const bool fits = std::abs(stride) <= INT32_MAX;
    bound.dimensions[d] = {0, static_cast<int>(extent), fits ? static_cast<int>(stride) : 0};
  }
  halide_buffer_t& buffer = bound.buffer;
  buffer.flags = 0;
  buffer.type = parameter.type;
  buffer.dimensions = tensor.rank;
  buffer.dim = bound.dimensions.data();
  buffer.host = on_host ? host_address<std::uint8_t>(tensor) : nullptr;
  buffer.device = on_host ? 0 : reinterpret_cast<std::uintptr_t>(&bound);
  buffer.device_interface = on_host ? nullptr : opaque_device_interface();
  bound.address = {tensor.data, tensor.byte_offset};
  const bool far = range.end > INT32_MAX * element_size(tensor);
  bound.window = far ? range.begin / window_alignment * window_alignment : 0;
}

struct ScalarAddress {
  halide_type_t expected;
  void* operator()(const Tensor& /*tensor*/) const { return nullptr; }
  template <class Scalar>
  void* operator()(const Scalar& value) const {
    constexpr halide_type_t type = halide_type_of<Scalar>();
    return type.code == expected.code && type.bits == expected.bits ? const_cast<Scalar*>(&value)
                                                                    : nullptr;
  }
};

}  // namespace

void launch(sylvite_context& context, const Kernel& kernel, const Arguments& arguments,
            LaunchOptions options) {
  const bool on_host = kernel.backend == SYLVITE_CPU;
  if (on_host && options.compile_only) return;
  const halide_filter_metadata_t& signature = *kernel.metadata();
  expect(arguments.size() + 1 == static_cast<std::size_t>(signature.num_arguments), kernel,
         "number of arguments");

  Invocation invocation{&context, options};
  void* user_context = &invocation;
  // Kept between calls: making them anew is a tenth of a call's host time.
  thread_local std::pair<std::vector<void*>, std::vector<BoundBuffer>> kept;
  auto& [values, buffers] = kept;
  values.resize(arguments.size() + 1);
  values[0] = static_cast<void*>(&user_context);
  if (buffers.size() < arguments.size()) buffers.resize(arguments.size());
  auto bound = buffers.begin();
  for (std::size_t i = 1; i < values.size(); ++i) {
    const halide_filter_argument_t& parameter = signature.arguments[i];
    if (parameter.kind == halide_argument_kind_input_scalar) {
      values[i] = std::visit(ScalarAddress{parameter.type}, arguments[i - 1]);
      expect(values[i] != nullptr, kernel, parameter.name);
    } else {
      const auto* tensor = std::get_if<Tensor>(&arguments[i - 1]);
      expect(tensor && element_size(*tensor) == parameter.type.bytes(), kernel, parameter.name);
      bind(*bound, *tensor, parameter, on_host);
      values[i] = &(bound++)->buffer;
    }
  }

  const int result = kernel.entry(values.data());
  if (invocation.failure) std::rethrow_exception(invocation.failure);
  if (result != 0) fail(SYLVITE_INTERNAL_ERROR, kernel.variant, " failed with code ", result);
}

}  // namespace sylvite::detail
