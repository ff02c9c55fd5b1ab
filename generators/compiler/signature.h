// For generators whose arguments depend on their spec.
#pragma once

#include <Halide.h>

#include <functional>
#include <string>
#include <vector>

namespace sylvite {

// Adds inputs to a generator in its configure(). Halide gives them values only in generate(),
// when `bind` hands each to the member that it was declared with.
template <class Generator>
class Signature {
 public:
  explicit Signature(Generator& generator) : generator_(&generator) {}

  void buffer(Halide::ImageParam& member, const std::string& name, const Halide::Type& type,
              int rank) {
    auto* input = generator_->template add_input<Halide::Buffer<>>(name, type, rank);
    bindings_.emplace_back([&member, input] { member = *input; });
  }

  void scalar(Halide::Expr& member, const std::string& name,
              const Halide::Type& type = Halide::Int(32)) {
    auto* input = generator_->template add_input<Halide::Expr>(name, type);
    bindings_.emplace_back([&member, input] { member = *input; });
  }

  // Scalar arguments live in a GPU's constant bank, where a multiply-add reads them for free.
  void scalars(std::vector<Halide::Expr>& member, int count, const std::string& name,
               const Halide::Type& type) {
    member.resize(count);
    for (int i = 0; i < count; ++i) scalar(member[i], name + "_" + std::to_string(i), type);
  }

  void bind() const {
    for (const auto& binding : bindings_) binding();
  }

 private:
  Generator* generator_;
  std::vector<std::function<void()>> bindings_;
};

}  // namespace sylvite
