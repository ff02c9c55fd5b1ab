"""`filter2d` with a filter for each image, or with edges that are not zeros."""

from typing import Any

import numpy as np

from sylvite import _native
from sylvite._arguments import Integers, choice, sides
from sylvite._arrays import admitted, cuda_index, namespace
from sylvite._filters import host_taps
from sylvite._places import Place

EDGES = {"zeros": 0, "reflect": 1, "repeat": 2}  # The values of the C API's enum.
MAX_TAPS = 32


def is_needed(f: Any, edges: str) -> bool:
    rank = np.ndim(f) if isinstance(f, (list, tuple)) else getattr(f, "ndim", 0)
    return rank == 3 or edges != "zeros"


def edges_code(edges: str, padding: Integers) -> int:
    code = choice(edges, EDGES, "edges")
    if any(sides(padding)):
        raise ValueError("padding must be 0 with a filter for each image, or with other edges")
    return code


def filter_for_each(f: Any, x_shape: Any, library: Any) -> Any:
    """As [N, taps_y, taps_x]. One filter is shared, not copied."""
    if len(x_shape) != 4:
        raise ValueError(f"x must be [N, C, H, W], but its shape is {tuple(x_shape)}")
    if f.ndim not in (1, 2, 3) or (f.ndim == 3 and f.shape[0] not in (1, x_shape[0])):
        raise ValueError(
            f"f has the shape {tuple(f.shape)}; it must be one filter, or one for each image"
        )
    f = f[:, None] * f if f.ndim == 1 else f
    return library.broadcast_to(f, (x_shape[0], *f.shape[-2:]))


def taps_of(f: Any, x: Any) -> Any:
    """Those on a GPU stay there."""
    f = admitted([1.0] if f is None else f, "f")
    if cuda_index(f) is None:
        return filter_for_each(host_taps(f, "f"), x.shape, np)
    return filter_for_each(f, x.shape, namespace(f))


def run(place: Place, x: Any, f: Any, edges: int, flip_filter: bool, gain: float) -> Any:
    y = place.empty_planes(x, x.shape)
    view = place.view
    _native.filter_each(place.runner, view(x), view(f), view(y), edges, flip_filter, gain)
    return place.result(y)
