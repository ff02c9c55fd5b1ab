// The arguments of a foreign pipeline at one size, made from its signature.
#pragma once

#include <HalideRuntime.h>

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "autotune/records/space_file.h"

namespace sylvite::tune {

class PipelineArguments {
 public:
  using Outputs = std::vector<std::vector<std::uint8_t>>;

  // Inputs are seeded noise. `entry` is asked only how it wants its buffers laid out.
  PipelineArguments(const halide_filter_metadata_t& signature, int (*entry)(void**),
                    const Size& size);
  PipelineArguments(const PipelineArguments&) = delete;
  PipelineArguments& operator=(const PipelineArguments&) = delete;
  ~PipelineArguments();

  void** values() { return values_.data(); }
  [[nodiscard]] std::int64_t bytes() const;
  void poison_outputs();
  void wait();

  Outputs outputs();
  // Empty if integers are equal, and floats within `tolerance` of the output's largest value.
  std::string mismatch(const Outputs& expected, double tolerance);

 private:
  struct Buffer {
    const halide_filter_argument_t* parameter;
    std::vector<halide_dimension_t> dimensions;
    halide_buffer_t buffer;
    std::vector<std::uint8_t> memory;  // With guard bytes.

    [[nodiscard]] bool is_output() const {
      return parameter->kind == halide_argument_kind_output_buffer;
    }
    void allocate(const std::vector<int>& extents);
  };

  std::deque<Buffer> buffers_;
  std::deque<halide_scalar_value_t> scalars_;
  std::vector<void*> values_;
};

}  // namespace sylvite::tune
