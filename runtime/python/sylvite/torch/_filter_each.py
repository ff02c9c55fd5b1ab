"""`filter2d` with a filter for each image, or with edges that are not zeros."""

from typing import Any, NoReturn

import torch
from torch import Tensor
from torch._C import _are_functorch_transforms_active
from torch.autograd import forward_ad

from sylvite import _filter_each
from sylvite._torch_place import empty_planes, place_of
from sylvite.torch import _decompositions
from sylvite.torch._custom_op import define


def _no_gradient(ctx: Any, dy: Tensor) -> NoReturn:
    raise NotImplementedError("this op has no gradient of its own; call sylvite.torch.filter2d")


_op = define(
    "filter_each(Tensor x, Tensor taps, int edges, bool flip_filter, float gain) -> Tensor",
    lambda x, *others: _filter_each.run(place_of(x), x, *others),
    lambda x, *_: empty_planes(x, x.shape),
    lambda ctx, inputs, output: None,
    _no_gradient,
)


def filter_each(x: Tensor, f: Tensor | None, edges: int, flip_filter: bool, gain: float) -> Tensor:
    f = x.new_ones(1) if f is None else f
    if f.is_complex() or not x.is_floating_point():
        raise TypeError(f"x must hold floats and f real numbers, not {x.dtype} and {f.dtype}")
    wide = torch.float64 if x.dtype is torch.float64 else torch.float32
    taps = _filter_each.filter_for_each(f.detach().to(x.device, wide), x.shape, torch)
    # The kernel has no backward pass, no float64 and a limit on the taps.
    is_left_to_pytorch = (
        (x.requires_grad and torch.is_grad_enabled())
        or forward_ad._current_level >= 0
        or _are_functorch_transforms_active()
        or wide is torch.float64
        or max(taps.shape[1:]) > _filter_each.MAX_TAPS
    )
    run = _decompositions.filter_each if is_left_to_pytorch else _op
    y: Tensor = run(x, taps, edges, flip_filter, gain)
    return y
