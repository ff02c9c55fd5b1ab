// Tensors of one shape, simplified and cut into pieces that one launch can take.
#pragma once

#include <functional>
#include <vector>

#include "runtime/core/tensor.h"

namespace sylvite::detail {

// Orders the dimensions as the last tensor has them in memory, and merges those that every
// tensor steps through evenly. The result has at least `rank` of them.
std::vector<Tensor> collapsed(const std::vector<Tensor>& tensors, int rank);

// Calls `body` on pieces of exactly `rank` dimensions that generated code can index.
void for_each_piece(const std::vector<Tensor>& tensors, int rank,
                    const std::function<void(const std::vector<Tensor>&)>& body);

}  // namespace sylvite::detail
