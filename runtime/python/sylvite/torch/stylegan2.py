"""The operators of StyleGAN2's PyTorch ports, under their names and with their arguments."""

import math
import weakref
from collections.abc import Sequence

import torch
from torch import Tensor

from sylvite._arguments import Integers, factors, integers
from sylvite.torch import _decompositions, _upfirdn2d
from sylvite.torch._bias_act import bias_act
from sylvite.torch._custom_op import check_tensor

__all__ = ["FusedLeakyReLU", "fused_leaky_relu", "upfirdn2d"]

_seen_kernels: "weakref.WeakValueDictionary[int, Tensor]" = weakref.WeakValueDictionary()


def _is_new_on_a_gpu(kernel: Tensor) -> bool:
    if not kernel.is_cuda or torch.compiler.is_compiling() or id(kernel) in _seen_kernels:
        return False
    _seen_kernels[id(kernel)] = kernel
    return True


def upfirdn2d(
    input: Tensor, kernel: Tensor, up: Integers = 1, down: Integers = 1, pad: Sequence[int] = (0, 0)
) -> Tensor:
    """Convolves with a 2-D kernel. `pad` is (before, after) on both axes, or (x0, x1, y0, y1)."""
    check_tensor(kernel, "kernel")
    padding = integers(pad, "pad")
    if kernel.ndim != 2 or len(padding) not in (2, 4):
        raise ValueError("kernel must have 2 dimensions, and pad 2 or 4 values")
    padding = padding * 2 if len(padding) == 2 else padding
    # Our kernels need the taps on the host, and reading them waits for the GPU. That pays only for
    # a filter that is used again, and some projects make a new one for each call.
    if _is_new_on_a_gpu(kernel):
        scales = factors(up, "up"), factors(down, "down")
        return _decompositions.upfirdn2d(input, kernel.detach(), *scales, padding, False, 1)
    return _upfirdn2d.upfirdn2d(
        input, kernel.detach() if kernel.requires_grad else kernel, up, down, padding
    )


def fused_leaky_relu(
    input: Tensor,
    bias: Tensor | None = None,
    negative_slope: float = 0.2,
    scale: float = math.sqrt(2),
) -> Tensor:
    """`scale` times the leaky ReLU of `input` plus a bias along dimension 1."""
    return bias_act(input, bias, act="lrelu", alpha=negative_slope, gain=scale)


class FusedLeakyReLU(torch.nn.Module):
    """`fused_leaky_relu` with a learned bias.

    rosinality's takes (channel, bias, negative_slope, scale), and BasicSR's and score_sde's have no
    `bias`. This takes both: a second argument that is not a bool is the slope.
    """

    def __init__(
        self,
        channel: int,
        *settings: float,
        bias: bool = True,
        negative_slope: float = 0.2,
        scale: float = math.sqrt(2),
    ) -> None:
        super().__init__()
        if settings and isinstance(settings[0], bool):
            bias, settings = settings[0], settings[1:]
        if len(settings) > 2:
            raise TypeError("FusedLeakyReLU takes channel, bias, negative_slope and scale")
        self.bias = torch.nn.Parameter(torch.zeros(channel)) if bias else None
        self.negative_slope, self.scale = (*settings, *(negative_slope, scale)[len(settings) :])

    def forward(self, input: Tensor) -> Tensor:
        return fused_leaky_relu(input, self.bias, self.negative_slope, self.scale)
