"""StyleGAN's modulated convolution gives each image its own weights, as a convolution's group."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional


def _as_matrix_products(x: Tensor, weight: Tensor, groups: int) -> Tensor:
    inputs = weight.shape[1]
    # Tensor cores want each row of the weights to start on 16 bytes, and StyleGAN3 has layers of
    # 203 and 51 channels. Only the stride is padded, so the activations need no copy.
    padded = functional.pad(weight.reshape(groups, -1, inputs), (0, -inputs % 8))
    products = torch.bmm(padded[..., :inputs], x.reshape(groups, inputs, -1))
    return products.view(1, -1, *x.shape[2:])


def with_matrix_products(conv2d: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """Wraps a function like `functional.conv2d`, which still gets every other convolution."""
    original = getattr(conv2d, "without_matrix_products", conv2d)

    @wraps(original)
    def convolution(
        input: Tensor,
        weight: Tensor,
        bias: Tensor | None = None,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
    ) -> Tensor:
        is_pointwise = weight.shape[2:] == (1, 1) and stride == 1 and padding == 0
        if is_pointwise and bias is None and input.ndim == 4 and input.shape[0] == 1:
            return _as_matrix_products(input, weight, groups)
        return original(input, weight, bias, stride, padding, dilation, groups)

    vars(convolution)["without_matrix_products"] = original
    return convolution
