// A Metal shader, compiled as C++ against metal_stdlib and run on this thread. The compiler also
// gets the options in the environment variable SHADER_FLAGS.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace sylvite::test {

using Extents = std::array<std::uint32_t, 3>;

class Shader {
 public:
  // Takes a block's position and a thread's, and the kernel's pointers.
  using Kernel = void (*)(const Extents* at, void* const* pointers);

  explicit Shader(const std::string& source);

  // Empty if it compiled.
  [[nodiscard]] const std::string& errors() const { return errors_; }
  [[nodiscard]] Kernel find(const std::string& name) const;
  static void run(Kernel kernel, Extents blocks, Extents threads, void* const* pointers);

 private:
  void* library_ = nullptr;
  std::string errors_;
};

}  // namespace sylvite::test
