"""Concat, whose gradient is a split."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad
from torch.compiler import is_compiling

from sylvite import _concat
from sylvite._arguments import integer
from sylvite._torch_place import NUMBERS, empty_planes, place_of
from sylvite.torch._custom_op import PLAIN_TYPES, check_tensor, is_watched, register


def _fake(arrays: Sequence[Tensor], axis: int) -> Tensor:
    shape = list(arrays[0].shape)
    shape[axis] = sum(array.shape[axis] for array in arrays)
    return empty_planes(arrays[0], shape)


def _kernel(arrays: Sequence[Tensor], axis: int) -> Any:
    dtype = arrays[0].dtype
    if dtype in NUMBERS:
        return _concat.run(place_of(arrays[0]), arrays, axis)
    return _kernel(_concat.as_bits(arrays), axis).view(dtype)


def _save(ctx: Any, inputs: Sequence[Any], output: Tensor) -> None:
    arrays, ctx.axis = inputs
    ctx.extents = [array.shape[ctx.axis] for array in arrays]


_op = register(
    "concat(Tensor[] arrays, int axis) -> Tensor",
    _kernel,
    _fake,
    _save,
    lambda ctx, dy: (list(dy.split(ctx.extents, ctx.axis)), None),
)


def _needs_no_dispatch(arrays: list[Tensor]) -> bool:
    """No loop here is Python's, because there may be many arrays."""
    return not (
        is_compiling()
        or is_watched()
        or not set(map(type, arrays)).issubset(PLAIN_TYPES)
        or arrays[0].is_meta
        or (torch.is_grad_enabled() and torch._C._any_requires_grad(arrays))
        or any(map(Tensor.is_neg, arrays))
    )


def concat(arrays: Sequence[Tensor], axis: int = 0, *, dim: int | None = None) -> Tensor:
    """`sylvite.concat`, with gradients of any order. `dim` is PyTorch's name for `axis`."""
    arrays, axis = list(arrays), integer(axis if dim is None else dim, "axis")
    if not arrays:
        raise ValueError("there are no arrays to join")
    direct = _needs_no_dispatch(arrays)
    for array in () if direct else arrays:
        check_tensor(array, "each of the arrays")
    if forward_ad._current_level >= 0 and any(
        forward_ad.unpack_dual(array).tangent is not None  # type: ignore[no-untyped-call]
        for array in arrays
    ):
        raise NotImplementedError("concat has no forward-mode derivative")
    joined: Tensor = (_kernel if direct else _op)(arrays, axis)
    return joined
