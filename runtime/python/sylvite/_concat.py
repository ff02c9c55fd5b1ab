"""Joins any number of arrays along an axis."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sylvite import _native
from sylvite._arguments import integer
from sylvite._places import Array, Place, place_of


def run(place: Place, arrays: Sequence[Any], axis: int) -> Any:
    def allocate(shape: Sequence[int]) -> tuple[object, Any]:
        out = place.empty_planes(arrays[0], shape)
        return place.view(out), out

    return place.result(_native.concat(place.runner, place.views(arrays), axis, allocate))


def _as_bits(arrays: Sequence[Any]) -> list[Any] | None:
    """NumPy's booleans, complex numbers, dates and the like as integers; None for any others."""
    first = arrays[0]
    if not isinstance(first, np.ndarray) or first.dtype.kind in "iuf" or first.dtype.hasobject:
        return None
    if first.itemsize not in (1, 2, 4, 8):
        raise TypeError(f"elements must have 1, 2, 4 or 8 bytes, which {first.dtype} has not")
    for index, array in enumerate(arrays):
        if getattr(array, "dtype", None) != first.dtype:
            raise ValueError(f"arrays[{index}] must be {first.dtype}, as arrays[0] is")
    return [array.view(f"u{first.itemsize}") for array in arrays]


def concat(arrays: Sequence[Array], axis: int = 0, *, device: str | None = None) -> Array:
    """Joins the arrays along `axis`, bit for bit.

    Args:
        arrays: At least one, of one type, and of one shape but for `axis`. Any may be empty.
        axis: Counts from the end if negative.
        device: Where host arrays are processed; by default, where the first array is.
    """
    given: list[Any] = list(arrays)
    if not given:
        raise ValueError("there are no arrays to join")
    bits = _as_bits(given)
    placed = [place_of(array, device, "each of the arrays") for array in bits or given]
    joined = run(placed[0][0], [array for _, array in placed], integer(axis, "axis"))
    result: Array = joined if bits is None else joined.view(given[0].dtype)
    return result
