#include "autotune/lab/pipeline_arguments.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>
#include <numeric>
#include <random>

#include "autotune/lab/runner.h"
#include "runtime/core/error.h"

namespace sylvite::tune {
namespace {

using detail::concat;
using detail::require;

// Integers are written from their low bytes, which come first on every CPU that sylvite runs on.
void store(void* place, halide_type_t type, double value) {
  const auto integer = static_cast<std::int64_t>(type.code == halide_type_float ? 0 : value);
  const auto single = static_cast<float>(value);
  const void* source = &integer;
  if (type.code == halide_type_float) {
    source = type.bits == 64 ? static_cast<const void*>(&value) : &single;
  }
  std::memcpy(place, source, type.bytes());
}

bool is_real(halide_type_t type) {
  return type.code == halide_type_float || type.code == halide_type_bfloat;
}

double load_real(const void* place, halide_type_t type) {
  if (type.bits == 64) return *static_cast<const double*>(place);
  if (type.bits == 32) return *static_cast<const float*>(place);
  const std::uint16_t bits = *static_cast<const std::uint16_t*>(place);
  if (type.code == halide_type_float) return halide_float16_bits_to_double(bits);
  const std::uint32_t widened = static_cast<std::uint32_t>(bits) << 16;
  float value = 0;
  std::memcpy(&value, &widened, sizeof value);
  return value;
}

// Floats lie in [0, 1), and integers below 2^15, so that sums of them seldom overflow.
void fill_with_noise(const halide_buffer_t& buffer, std::minstd_rand& random) {
  const halide_type_t type = buffer.type;
  for (std::uint8_t* element = buffer.begin(); element < buffer.end(); element += type.bytes()) {
    const auto noise = static_cast<int>((random() >> 8) % (1U << std::min<int>(type.bits, 15)));
    if (is_real(type) && type.bits == 16) {
      store(element, halide_type_of<std::uint16_t>(), 0x3000 + (noise % 0x0C00));
    } else {
      store(element, type, is_real(type) ? noise / 32768.0 : noise);
    }
  }
}

halide_scalar_value_t scalar_for(const halide_filter_argument_t& parameter, const Size& size) {
  halide_scalar_value_t value;
  if (const auto given = size.scalars.find(parameter.name); given != size.scalars.end()) {
    require(!is_real(parameter.type) || parameter.type.bits > 16, parameter.name,
            " is a 16-bit float, which only its default can set");
    store(&value, parameter.type, given->second);
  } else if (parameter.scalar_def) {
    std::memcpy(static_cast<void*>(&value), parameter.scalar_def, parameter.type.bytes());
  } else {
    require(parameter.type.code == halide_type_handle, "no value is given for ", parameter.name);
  }
  return value;
}

void download(halide_buffer_t& buffer) {
  if (!buffer.device_interface) return;
  require(buffer.device_interface->copy_to_host(nullptr, &buffer) == 0, "the device failed");
}

// The index of the first element that differs, or -1.
std::int64_t first_difference(const halide_buffer_t& buffer, const std::uint8_t* expected,
                              double tolerance) {
  const halide_type_t type = buffer.type;
  const std::size_t bytes = buffer.size_in_bytes();
  if (std::memcmp(buffer.host, expected, bytes) == 0) return -1;
  double largest = 0;
  for (std::size_t at = 0; is_real(type) && at < bytes; at += type.bytes()) {
    const double value = load_real(expected + at, type);
    if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
  }
  for (std::size_t at = 0; at < bytes; at += type.bytes()) {
    if (std::memcmp(buffer.host + at, expected + at, type.bytes()) == 0) continue;
    if (is_real(type) && std::abs(load_real(buffer.host + at, type) -
                                  load_real(expected + at, type)) <= tolerance * largest) {
      continue;
    }
    return static_cast<std::int64_t>(at / type.bytes());
  }
  return -1;
}

}  // namespace

// Dense, in the order of the strides that the pipeline asked for.
void PipelineArguments::Buffer::allocate(const std::vector<int>& extents) {
  std::vector<std::size_t> order(extents.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return dimensions[a].stride < dimensions[b].stride;
  });
  std::int64_t count = 1;
  for (const std::size_t d : order) {
    dimensions[d] = {0, extents[d], static_cast<int>(count)};
    count *= extents[d];
    require(count * buffer.type.bytes() <= INT32_MAX, parameter->name, " is 2 GiB or more");
  }
  const std::size_t bytes = count * buffer.type.bytes();
  memory.assign(bytes + (3 * guard_bytes), poison);
  void* start = &memory[guard_bytes];
  std::size_t room = bytes + guard_bytes;
  buffer.host = static_cast<std::uint8_t*>(std::align(guard_bytes, bytes, start, room));
}

PipelineArguments::PipelineArguments(const halide_filter_metadata_t& signature,
                                     int (*entry)(void**), const Size& size) {
  for (int i = 0; i < signature.num_arguments; ++i) {
    const halide_filter_argument_t& parameter = signature.arguments[i];
    if (parameter.kind == halide_argument_kind_input_scalar) {
      values_.push_back(&scalars_.emplace_back(scalar_for(parameter, size)));
      continue;
    }
    const auto extents = size.buffers.find(parameter.name);
    require(extents != size.buffers.end() &&
                static_cast<int>(extents->second.size()) == parameter.dimensions,
            "the size must give ", parameter.dimensions, " extents for ", parameter.name);
    Buffer& added = buffers_.emplace_back(Buffer{&parameter, {}, {}, {}});
    for (const int extent : extents->second) added.dimensions.emplace_back(0, extent, 0);
    added.buffer.type = parameter.type;
    added.buffer.dimensions = parameter.dimensions;
    added.buffer.dim = added.dimensions.data();
    values_.push_back(&added.buffer);
  }
  for (const auto& given : size.scalars) {
    const auto named = [&](const auto& parameter) { return given.first == parameter.name; };
    require(std::any_of(signature.arguments, signature.arguments + signature.num_arguments, named),
            "the generator has no input ", given.first);
  }

  // With no memory behind the buffers, this is a bounds query.
  entry(values());
  std::minstd_rand random(static_cast<unsigned>(buffers_.size()));
  for (Buffer& each : buffers_) {
    each.allocate(size.buffers.at(each.parameter->name));
    if (!each.is_output()) fill_with_noise(each.buffer, random);
    each.buffer.set_host_dirty();
  }
}

PipelineArguments::~PipelineArguments() {
  for (Buffer& each : buffers_) {
    if (each.buffer.device_interface)
      each.buffer.device_interface->device_free(nullptr, &each.buffer);
  }
}

std::int64_t PipelineArguments::bytes() const {
  std::size_t total = 0;
  for (const Buffer& each : buffers_) total += each.buffer.size_in_bytes();
  return static_cast<std::int64_t>(total);
}

void PipelineArguments::poison_outputs() {
  for (Buffer& each : buffers_) {
    if (!each.is_output()) continue;
    std::fill(each.memory.begin(), each.memory.end(), poison);
    each.buffer.set_device_dirty(false);
    each.buffer.set_host_dirty();
  }
}

void PipelineArguments::wait() {
  for (Buffer& each : buffers_) {
    if (each.is_output()) require(each.buffer.device_sync() == 0, "the device failed");
  }
}

PipelineArguments::Outputs PipelineArguments::outputs() {
  Outputs copies;
  for (Buffer& each : buffers_) {
    if (!each.is_output()) continue;
    download(each.buffer);
    copies.emplace_back(each.buffer.begin(), each.buffer.end());
  }
  return copies;
}

std::string PipelineArguments::mismatch(const Outputs& expected, double tolerance) {
  auto right = expected.begin();
  for (Buffer& each : buffers_) {
    if (!each.is_output()) continue;
    download(each.buffer);
    std::string name = each.parameter->name;
    for (const halide_dimension_t& dimension : each.dimensions)
      name += concat('[', dimension.extent, ']');
    const auto touched = [](std::uint8_t byte) { return byte != poison; };
    if (std::any_of(each.buffer.begin() - guard_bytes, each.buffer.begin(), touched) ||
        std::any_of(each.buffer.end(), each.buffer.end() + guard_bytes, touched)) {
      return "it wrote outside " + name;
    }
    const std::int64_t index = first_difference(each.buffer, (right++)->data(), tolerance);
    if (index >= 0) return concat("element ", index, " of ", name, " differs from the default's");
  }
  return "";
}

}  // namespace sylvite::tune
