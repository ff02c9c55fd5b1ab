// A view of a constant array, which unlike a std::vector has one layout under every compiler.
#pragma once

#include <cstddef>

namespace sylvite::sdk {

template <class T>
class Span {
 public:
  constexpr Span() = default;
  template <std::size_t Size>
  constexpr Span(const T (&items)[Size]) : items_(items), size_(Size) {}

  [[nodiscard]] constexpr const T* begin() const { return items_; }
  [[nodiscard]] constexpr const T* end() const { return items_ + size_; }
  [[nodiscard]] constexpr std::size_t size() const { return size_; }
  [[nodiscard]] constexpr bool empty() const { return size_ == 0; }
  constexpr const T& operator[](std::size_t index) const { return items_[index]; }

 private:
  const T* items_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace sylvite::sdk
