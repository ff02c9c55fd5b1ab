// The C++ form of filtered_snake.h: `context.run(FilteredSnake{x, y, {alpha, beta}})`.
#pragma once

#include <optional>

#include "sylvite/core.hpp"
#include "sylvite/filtered_snake.h"

namespace sylvite {

struct SnakeParameters {
  Tensor alpha{};
  std::optional<Tensor> beta{};  // If there is none, it is alpha.
  bool logscale = false;
  std::optional<Tensor> fu{}, fd{};  // If there is none, it is BigVGAN's filter.
};

struct FilteredSnake {
  Tensor x{};
  Tensor y{};
  SnakeParameters parameters{};

  sylvite_status operator()(sylvite_context* context, sylvite_call* call) const {
    const auto& [alpha, beta, logscale, fu, fd] = parameters;
    return sylvite_filtered_snake(context, &x, &alpha, beta ? &*beta : nullptr, fu ? &*fu : nullptr,
                                  fd ? &*fd : nullptr, &y, logscale ? 1 : 0, call);
  }
};

struct FilteredSnakeBackward {
  Tensor dy{};
  Tensor x{};
  SnakeParameters parameters{};
  Tensor dx{};
  Tensor dalpha{};
  std::optional<Tensor> dbeta{};  // There is one if there is a beta.

  sylvite_status operator()(sylvite_context* context, sylvite_call* call) const {
    const auto& [alpha, beta, logscale, fu, fd] = parameters;
    return sylvite_filtered_snake_backward(context, &dy, &x, &alpha, beta ? &*beta : nullptr,
                                           fu ? &*fu : nullptr, fd ? &*fd : nullptr, &dx, &dalpha,
                                           dbeta ? &*dbeta : nullptr, logscale ? 1 : 0, call);
  }
};

}  // namespace sylvite
