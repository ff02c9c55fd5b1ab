// A Problem with its tensors in device memory.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "runtime/check/problem.h"

namespace sylvite::checker {

struct WrongResult : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The device's driver did not take a kernel's source.
struct CompileFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class StagedProblem {
 public:
  StagedProblem(const Context& context, std::unique_ptr<Problem> problem, bool timed);

  // Whether the call can run with these variants forced.
  [[nodiscard]] bool fits(const std::string& variants) const;
  // Throws WrongResult unless the outputs are right and the bytes round them untouched.
  void check(const std::string& variants);
  // Queues the call on the next copy of the data, with the workspace of the latest check.
  void launch(const std::string& variants);

 private:
  // Copies of one tensor, with guard bytes before, between and after them.
  struct Slots {
    Tensor layout;
    std::int64_t bytes;
    Array memory;

    [[nodiscard]] std::int64_t offset(std::int64_t copy) const;
    [[nodiscard]] Tensor tensor(std::int64_t copy) const;
  };

  [[nodiscard]] Slots allocate(const Tensor& layout, std::int64_t copies) const;
  void poison_bytes(const Array& memory, std::int64_t count) const;
  void require_poison(const Array& memory, std::int64_t offset, const char* what) const;
  [[nodiscard]] auto call_on(std::int64_t copy) const;

  Context context_;
  std::unique_ptr<Problem> problem_;
  Array poison_;
  std::int64_t copies_ = 1;
  std::int64_t next_copy_ = 0;
  std::vector<Slots> inputs_;
  std::vector<Slots> outputs_;
  std::vector<std::vector<std::uint8_t>> host_outputs_;
  Array workspace_;
};

}  // namespace sylvite::checker
