"""PyTorch's tensors, streams and allocator. Imported only once a tensor is seen."""

import weakref
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.utils.dlpack import to_dlpack  # type: ignore[attr-defined]

from sylvite import _native
from sylvite._devices import per_thread, runner_on
from sylvite._filters import Taps, prepare
from sylvite._places import Place, check_resident


def empty(like: Tensor, shape: Sequence[int]) -> Tensor:
    return like.new_empty(size=(*shape,))  # By name, as a plain tuple, parses twice as fast.


def empty_planes(like: Tensor, shape: Sequence[int]) -> Tensor:
    """Channels-last if `like` is, as PyTorch's own convolutions do."""
    if like.is_contiguous() or not like.is_contiguous(memory_format=torch.channels_last):
        return empty(like, shape)
    return torch.empty(
        shape, dtype=like.dtype, device=like.device, memory_format=torch.channels_last
    )


def host_taps(f: Tensor) -> Taps:
    return (f if f.dtype is torch.float32 else f.float()).numpy(force=True)


class _Known(NamedTuple):
    """What a filter on a GPU held when it was last read."""

    state: tuple[int | None, int, str]  # Its version and address, and where it was prepared.
    prepared: "_native.Filter"
    owner: "weakref.ref[Tensor]"  # Its callback forgets the filter.
    storage: object  # Held, so that no other taps can take this address.


known_filters: dict[object, _Known] = {}
# A CUDA graph may replay at any later time, and reads the taps of these.
_captured_filters: "set[_native.Filter]" = set()
_READS_TENSORS = _native.Array.read_directly(Tensor)


def resident_filter(f: Tensor, device: str, capturing: bool) -> "_native.Filter":
    """Reading a GPU's memory waits for it, so this goes by the tensor's version counter."""
    base = f._base
    key = id(f) if base is None else (id(base), f.storage_offset(), f.shape, f.stride())
    try:
        version = f._version
    except RuntimeError:  # Tensors made in inference mode have none.
        version = None
    state = (version, f.data_ptr(), device)
    known = known_filters.get(key)
    if known is not None and known.state == state and (version is not None or capturing):
        return known.prepared
    if capturing:
        raise RuntimeError(
            "a filter is new or has changed, and cannot be read during a CUDA graph capture; "
            "run once with the same filter tensor before capturing"
        )
    prepared = prepare(host_taps(f), device)
    owner = weakref.ref(f if base is None else base, partial(known_filters.pop, key))
    known_filters[key] = _Known(state, prepared, owner, f.untyped_storage())
    return prepared


class TorchPlace(Place):
    def view(self, array: Any) -> object:
        if isinstance(array, Tensor):
            return array if _READS_TENSORS else to_dlpack(array)
        return None if array is None else super().view(array)

    def views(self, arrays: Sequence[Any]) -> list[object]:
        plain = _READS_TENSORS and set(map(type, arrays)) == {Tensor}
        return list(arrays) if plain else super().views(arrays)

    empty = staticmethod(empty)
    empty_like = staticmethod(torch.empty_like)  # type: ignore[assignment]
    empty_planes = staticmethod(empty_planes)

    def empty_of(self, dtype: str, like: Tensor, shape: Sequence[int]) -> Tensor:
        return like.new_empty(size=(*shape,), dtype=getattr(torch, dtype))

    def bias(self, b: Any, like: Tensor) -> Tensor | None:
        return None if b is None else torch.as_tensor(b, dtype=like.dtype)

    def int32(self, array: Any, shape: tuple[int, ...], name: str) -> Any:
        if not isinstance(array, Tensor):
            return super().int32(array, shape, name)
        if array.dtype is not torch.int32:
            if array.is_floating_point():
                raise TypeError(f"{name} must hold integers, not {array.dtype}")
            array = array.long().clamp(-(2**31), 2**31 - 1).int()
        return array.expand(shape) if array.shape == shape[1:] else array

    def taps(self, f: Any) -> Any:
        return f if isinstance(f, Tensor) else super().taps(f)

    def prepared(self, taps: Any) -> "_native.Filter | None":
        if taps is None:
            return None
        # The default stream cannot be captured.
        capturing = self.stream != 0 and torch.cuda.is_current_stream_capturing()
        if not isinstance(taps, Tensor):
            prepared = prepare(taps, self.device)
        elif taps.is_cpu:
            prepared = prepare(host_taps(taps), self.device)
        else:
            prepared = resident_filter(taps, self.device, capturing)
        if capturing:
            _captured_filters.add(prepared)
        return prepared


def _open(device: torch.device, stream: int) -> TorchPlace:
    allocate = torch.empty(0, dtype=torch.uint8, device=device).new_empty
    scratch = allocate if _READS_TENSORS else lambda size: to_dlpack(allocate(size))

    if device.type == "cpu":
        return TorchPlace(_native.Runner.open("cpu", scratch))
    return TorchPlace(_native.Runner.adopt_cuda(device.index, stream, scratch), stream)


def place_of(x: Tensor) -> TorchPlace:
    """On the tensor's device and PyTorch's current stream there."""
    if x.is_cuda and not torch.version.hip:
        index = x.get_device()
        key = ("torch", index, torch._C._cuda_getCurrentRawStream(index))
    elif x.is_cpu:
        key = ("torch", -1, 0)
    else:
        raise ValueError(f"sylvite runs on CPU and NVIDIA tensors, but this one is on {x.device}")
    place: TorchPlace | None = per_thread.cache.get(key)
    if place is None:
        place = per_thread.cache[key] = _open(x.device, key[2])
    if key[1] < 0:
        place.runner.set_threads(torch.get_num_threads())
    return place


def place_without_gradients(x: Tensor, device: str | None, name: str) -> TorchPlace:
    if x.requires_grad and torch.is_grad_enabled():
        raise ValueError(f"{name} requires a gradient; use sylvite.torch, or detach it")
    if x.is_cuda:
        check_resident(device, x.get_device(), name)
    elif device not in (None, "cpu"):
        return TorchPlace(runner_on(device))
    return place_of(x)
