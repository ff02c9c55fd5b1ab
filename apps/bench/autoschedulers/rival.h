// A kernel with Halide's own runtime linked in, run on copies of the arguments of one of ours.
#pragma once

#include <HalideBuffer.h>
#include <dlfcn.h>

#include <cstring>
#include <deque>
#include <stdexcept>
#include <string>
#include <vector>

#include "runtime/core/invocation.h"

namespace sylvite::bench {

inline std::size_t bytes_in(const halide_buffer_t& buffer) {
  return buffer.number_of_elements() == 0 ? 0 : buffer.size_in_bytes();
}

// Halide's runtime prints an error and aborts, so there is no status to pass on.
class Rival {
 public:
  Rival(const std::string& file, const halide_filter_metadata_t& signature, void* const* values,
        detail::Queue& queue)
      : queue_(&queue), values_(values, values + signature.num_arguments) {
    dlopen("libcuda.so.1", RTLD_NOW | RTLD_GLOBAL);  // Halide looks for a developer's libcuda.so.
    void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_DEEPBIND);
    if (!library) throw std::runtime_error(dlerror());  // NOLINT(concurrency-mt-unsafe)
    entry_ = reinterpret_cast<int (*)(void**)>(dlsym(library, "rival_argv"));
    if (!entry_) throw std::runtime_error(file + " has no function named rival");

    values_[0] = static_cast<void*>(&user_context_);
    scalars_.resize(values_.size());
    for (std::size_t i = 1; i < values_.size(); ++i) {
      const halide_filter_argument_t& argument = signature.arguments[i];
      if (argument.kind == halide_argument_kind_input_scalar) {
        values_[i] = std::memcpy(&scalars_[i], values[i], argument.type.bytes());
      } else {
        values_[i] = add_copy(*static_cast<detail::BoundBuffer*>(values[i]),
                              argument.kind == halide_argument_kind_output_buffer);
      }
    }
  }

  void launch() { entry_(values_.data()); }

  void wait() {
    for (Copy& copy : copies_) {
      if (copy.is_output) copy.theirs.device_sync();
    }
  }

  // Puts the outputs where our kernel would have.
  void deliver() {
    for (Copy& copy : copies_) {
      if (!copy.is_output) continue;
      copy.theirs.copy_to_host();
      copy.ours.copy_from(copy.theirs);
      queue_->upload(copy.ours.begin(), copy.lowest, bytes_in(*copy.ours.raw_buffer()));
    }
  }

 private:
  using Buffer = Halide::Runtime::Buffer<>;

  struct Copy {
    bool is_output;
    detail::Address lowest;
    std::vector<std::uint8_t> bytes;
    Buffer ours;    // Over `bytes`.
    Buffer theirs;  // With no negative stride, which Halide's runtime refuses.
  };

  halide_buffer_t* add_copy(const detail::BoundBuffer& bound, bool is_output) {
    const halide_buffer_t& buffer = bound.buffer;
    const std::size_t size = bytes_in(buffer);
    const std::int64_t below = size == 0 ? 0 : -buffer.begin_offset() * buffer.type.bytes();
    Copy& copy = copies_.emplace_back();
    copy.is_output = is_output;
    copy.lowest = {bound.address.data, bound.address.offset - below};
    copy.bytes.resize(size + 1);
    if (size > 0 && copy.lowest.data) queue_->download(copy.lowest, copy.bytes.data(), size);
    copy.ours = Buffer(buffer.type, &copy.bytes[below], buffer.dimensions, buffer.dim);

    auto dimensions = bound.dimensions;
    for (halide_dimension_t& dimension : dimensions) dimension.stride = std::abs(dimension.stride);
    copy.theirs = Buffer(buffer.type, nullptr, buffer.dimensions, dimensions.data());
    copy.theirs.allocate();
    copy.theirs.copy_from(copy.ours);
    return copy.theirs.raw_buffer();
  }

  detail::Queue* queue_;
  int (*entry_)(void**) = nullptr;
  void* user_context_ = nullptr;
  std::vector<void*> values_;
  std::vector<halide_scalar_value_t> scalars_;
  std::deque<Copy> copies_;
};

}  // namespace sylvite::bench
