"""Filters: their taps, and the prepared form that the kernels take."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sylvite import _native
from sylvite._arrays import admitted, as_numpy, cuda_index, require_real
from sylvite._devices import runner_on

Taps = NDArray[np.float32]


def filter_size(f: Any, name: str = "f") -> tuple[int, int]:
    """As (width, height)."""
    if f is None:
        return 1, 1
    shape = f.shape
    if len(shape) not in (1, 2):
        raise ValueError(f"{name} must have 1 or 2 dimensions, but its shape is {tuple(shape)}")
    return shape[-1], shape[0]


def host_taps(f: Any, name: str) -> Taps:
    if not isinstance(f, np.ndarray):
        f = admitted(f, name)
        f = as_numpy(f, name) if cuda_index(f) is None else np.from_dlpack(f, device="cpu")
    if f.dtype.kind == "c":
        require_real(f, name)
    return np.asarray(f, np.float32)


def prepare(taps: Taps, device: str, capturing: bool = False) -> "_native.Filter":
    """Looked up by value, so changed taps are always noticed."""
    return (_prepare_for_graph if capturing else _prepare)(taps.tobytes(), taps.shape, device)


def _new_filter(data: bytes, shape: tuple[int, ...], device: str) -> "_native.Filter":
    # On a context of our own: a caller's stream may be destroyed before the filter is.
    runner = runner_on(device)
    return _native.Filter(runner, np.frombuffer(data, np.float32).reshape(shape))


_prepare = lru_cache(maxsize=256)(_new_filter)
# A graph may be replayed at any later time, so its filters are never dropped.
_prepare_for_graph = cache(_new_filter)


def setup_filter(
    f: Any,
    device: str | None = None,
    normalize: bool = True,
    flip_filter: bool = False,
    gain: float = 1,
    separable: bool | None = None,
) -> Taps:
    """Makes a float32 NumPy filter for `upfirdn2d` and `filtered_lrelu`.

    Args:
        f: Taps of rank 0 to 2, or None for a single 1.
        device: Where to prepare the filter now, to spare its first use. It works on any device.
        normalize: Scale the sum to 1.
        flip_filter: Reverse each axis.
        gain: What the filter multiplies a flat image by, beyond its sum.
        separable: Keep 1-D taps 1-D, instead of taking their outer product. The default does so
            for 8 taps or more.
    """
    taps = np.atleast_1d(host_taps(1 if f is None else f, "f"))
    if 0 in filter_size(taps):
        raise ValueError("f is empty")
    if separable and taps.ndim == 2:
        raise ValueError("f has 2 dimensions, so it cannot be separable")
    if taps.ndim == 1 and not (taps.size >= 8 if separable is None else separable):
        taps = np.outer(taps, taps)
    if normalize:
        if taps.sum() == 0:
            raise ValueError("f sums to 0, so it cannot be normalized; pass normalize=False")
        taps = taps / taps.sum()
    if gain < 0 and taps.ndim == 1:
        raise ValueError(f"gain is {gain}, but a separable filter takes its square root")
    taps = (np.flip(taps) if flip_filter else taps) * np.float32(gain ** (taps.ndim / 2))
    if device is not None:
        prepare(taps, runner_on(str(device)).device)
    return taps
