#include "runtime/core/elementwise.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace sylvite::detail {
namespace {

// Cuts at a multiple of this keep vectors aligned.
constexpr int64_t cut_alignment = 16;

std::vector<Tensor> sliced(std::vector<Tensor> tensors, int index, int64_t begin, int64_t extent) {
  for (Tensor& tensor : tensors) tensor = slice(tensor, index, begin, extent);
  return tensors;
}

std::vector<Tensor> without_first_dimension(std::vector<Tensor> tensors) {
  for (Tensor& tensor : tensors) {
    std::copy(tensor.shape + 1, tensor.shape + tensor.rank, tensor.shape);
    std::copy(tensor.strides + 1, tensor.strides + tensor.rank, tensor.strides);
    --tensor.rank;
  }
  return tensors;
}

}  // namespace

std::vector<Tensor> collapsed(const std::vector<Tensor>& tensors, int rank) {
  const Tensor& lead = tensors.back();
  std::vector<int> order(lead.rank);
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](int a, int b) { return std::abs(lead.strides[a]) < std::abs(lead.strides[b]); });

  // Built innermost first.
  std::vector<Tensor> result = tensors;
  int count = 0;
  for (const int d : order) {
    if (lead.shape[d] == 1) continue;
    bool merges = count > 0;
    for (std::size_t t = 0; merges && t < tensors.size(); ++t) {
      merges = tensors[t].strides[d] == result[t].strides[count - 1] * result[t].shape[count - 1];
    }
    for (std::size_t t = 0; t < tensors.size(); ++t) {
      if (merges) {
        result[t].shape[count - 1] *= lead.shape[d];
      } else {
        result[t].shape[count] = lead.shape[d];
        result[t].strides[count] = tensors[t].strides[d];
      }
    }
    count += merges ? 0 : 1;
  }
  for (Tensor& tensor : result) {
    tensor.rank = std::max(rank, count);
    std::fill(tensor.shape + count, tensor.shape + tensor.rank, 1);
    std::fill(tensor.strides + count, tensor.strides + tensor.rank, 0);
    std::reverse(tensor.shape, tensor.shape + tensor.rank);
    std::reverse(tensor.strides, tensor.strides + tensor.rank);
  }
  return result;
}

// NOLINTNEXTLINE(misc-no-recursion): each level halves or drops a dimension.
void for_each_piece(const std::vector<Tensor>& tensors, int rank,
                    const std::function<void(const std::vector<Tensor>&)>& body) {
  const Tensor& lead = tensors.back();
  if (lead.rank > rank) {
    for (int64_t i = 0; i < lead.shape[0]; ++i) {
      for_each_piece(without_first_dimension(sliced(tensors, 0, i, 1)), rank, body);
    }
    return;
  }
  const auto is_large = [](const Tensor& t) { return byte_range(t).size() > max_buffer_bytes / 2; };
  const auto large = std::find_if(tensors.begin(), tensors.end(), is_large);
  if (large == tensors.end()) return body(tensors);

  const auto reach = [&](int d) { return (large->shape[d] - 1) * std::abs(large->strides[d]); };
  int widest = 0;
  for (int d = 1; d < rank; ++d) widest = reach(d) > reach(widest) ? d : widest;
  const int64_t extent = lead.shape[widest];
  const int64_t half =
      extent > 2 * cut_alignment ? round_up(extent / 2, cut_alignment) : extent / 2;
  for_each_piece(sliced(tensors, widest, 0, half), rank, body);
  for_each_piece(sliced(tensors, widest, half, extent - half), rank, body);
}

}  // namespace sylvite::detail
