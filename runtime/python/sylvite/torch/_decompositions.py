"""The filter operators in PyTorch's standard ops, for runtimes that do not have sylvite."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from sylvite._bias_act import ACTIVATIONS
from sylvite.torch._bigvgan import kaiser_sinc

_CURVES: dict[str, Callable[[Tensor, float], Tensor]] = {
    "linear": lambda x, alpha: x,
    "relu": lambda x, alpha: x.relu(),
    "lrelu": lambda x, alpha: functional.leaky_relu(x, alpha),
    "tanh": lambda x, alpha: x.tanh(),
    "sigmoid": lambda x, alpha: x.sigmoid(),
    "elu": lambda x, alpha: functional.elu(x),
    "selu": lambda x, alpha: functional.selu(x),
    "softplus": lambda x, alpha: functional.softplus(x),
    "swish": lambda x, alpha: x * x.sigmoid(),
}
_CURVE_OF_CODE = {ACTIVATIONS[name].code: curve for name, curve in _CURVES.items()}


def _bias_act(
    x: Tensor, b: Tensor | None, dim: int, act: int, alpha: float, gain: float, clamp: float | None
) -> Tensor:
    if b is not None:
        x = x + b.reshape([-1 if each == dim else 1 for each in range(x.ndim)])
    y = _CURVE_OF_CODE[act](x, alpha) * gain
    return y if clamp is None else y.clamp(-clamp, clamp)


def upfirdn2d(
    x: Tensor,
    f: Tensor | None,
    up: Sequence[int],
    down: Sequence[int],
    padding: Sequence[int],
    flip_filter: bool,
    gain: float,
) -> Tensor:
    """The factors are (x, y), and the padding is (x0, x1, y0, y1)."""
    batch, channels, height, width = x.shape
    if up[0] > 1 or up[1] > 1:
        x = functional.pad(x[:, :, :, None, :, None], (0, up[0] - 1, 0, 0, 0, up[1] - 1))
        x = x.reshape(batch, channels, height * up[1], width * up[0])
    x = functional.pad(x, list(padding))
    if f is None:
        return x[:, :, :: down[1], :: down[0]] * gain

    def correlated(x: Tensor, taps: Tensor, stride: tuple[int, int]) -> Tensor:
        weights = taps.to(x).expand(channels, 1, -1, -1)
        return functional.conv2d(x, weights, stride=stride, groups=channels)

    taps = f if flip_filter else f.flip(list(range(f.ndim)))
    if f.ndim == 2:
        return correlated(x, taps * gain, (down[1], down[0]))
    return correlated(correlated(x, taps[None], (1, down[0])), taps[:, None] * gain, (down[1], 1))


def filter_each(x: Tensor, taps: Tensor, edges: int, flip_filter: bool, gain: float) -> Tensor:
    """`taps` is [N, taps_y, taps_x]. Each plane is one group of a convolution."""
    batch, channels, height, width = x.shape
    rows, columns = taps.shape[1:]
    sides = (columns // 2, (columns - 1) // 2, rows // 2, (rows - 1) // 2)
    padded = functional.pad(x.to(taps.dtype), sides, ("constant", "reflect", "replicate")[edges])
    weights = gain * (taps if flip_filter else taps.flip(1, 2))
    weights = weights[:, None].expand(-1, channels, -1, -1).reshape(-1, 1, rows, columns)
    y = functional.conv2d(padded.flatten(0, 1)[None], weights, groups=batch * channels)
    return y.reshape(batch, channels, height, width).to(x.dtype)


def _filtered_lrelu(
    x: Tensor,
    fu: Tensor | None,
    fd: Tensor | None,
    b: Tensor | None,
    up: int,
    down: int,
    padding: Sequence[int],
    gain: float,
    slope: float,
    clamp: float | None,
    flip_filter: bool,
) -> Tensor:
    x = x if b is None else x + b[:, None, None]
    x = upfirdn2d(x, fu, (up, up), (1, 1), padding, flip_filter, up * up)
    x = _bias_act(x, None, 1, ACTIVATIONS["lrelu"].code, slope, gain, clamp)
    return upfirdn2d(x, fd, (1, 1), (down, down), (0, 0, 0, 0), flip_filter, 1)


def _filtered_snake(
    default_taps: list[float],
    x: Tensor,
    alpha: Tensor,
    beta: Tensor | None,
    fu: Tensor | None,
    fd: Tensor | None,
    logscale: bool,
) -> Tensor:
    channels = x.shape[1]
    default = torch.cat([x.new_full((1,), tap) for tap in default_taps])
    taps = (default if f is None else f for f in (fu, fd))
    up, down = (f.to(x).expand(channels, 1, -1) for f in taps)
    beta = alpha if beta is None else beta
    if logscale:
        alpha, beta = alpha.exp(), beta.exp()
    padded = functional.pad(x, (5, 5), "replicate")
    v = 2 * functional.conv_transpose1d(padded, up, stride=2, groups=channels)[..., 15:-15]
    v = (v + torch.sin(alpha[:, None] * v) ** 2 / (beta[:, None] + 1e-9)).to(x.dtype)
    return functional.conv1d(
        functional.pad(v, (5, 6), "replicate"), down, stride=2, groups=channels
    )


def decompositions() -> dict[Any, Callable[..., Tensor]]:
    """For `ExportedProgram.run_decompositions`, which leaves none of these ops in the graph."""
    ops = torch.ops.sylvite
    snake_taps = kaiser_sinc().flatten().tolist()  # As numbers: ONNX has no op for the window.
    return {
        ops.bias_act.default: _bias_act,
        ops.concat.default: torch.cat,
        ops.filter_each.default: filter_each,
        ops.filtered_lrelu.default: _filtered_lrelu,
        ops.filtered_snake.default: partial(_filtered_snake, snake_taps),
        ops.upfirdn2d.default: upfirdn2d,
    }
