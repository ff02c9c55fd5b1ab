"""`filter2d` with a filter for each image, or with edges that are not zeros."""

import torch
from torch import Tensor

from sylvite import _filter_each
from sylvite._torch_place import empty_planes, place_of
from sylvite.torch import _decompositions
from sylvite.torch._custom_op import define_without_gradient, is_transformed

_op = define_without_gradient(
    "filter_each(Tensor x, Tensor taps, int edges, bool flip_filter, float gain) -> Tensor",
    lambda x, *others: _filter_each.run(place_of(x), x, *others),
    lambda x, *_: empty_planes(x, x.shape),
    "filter2d",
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
        or is_transformed()
        or wide is torch.float64
        or max(taps.shape[1:]) > _filter_each.MAX_TAPS
    )
    run = _decompositions.filter_each if is_left_to_pytorch else _op
    y: Tensor = run(x, taps, edges, flip_filter, gain)
    return y
