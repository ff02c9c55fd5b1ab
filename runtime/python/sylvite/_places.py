"""Where a call runs, and how its array library's memory is seen and allocated."""

import sys
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

from sylvite import _native
from sylvite._devices import per_thread, runner_on
from sylvite._filters import host_taps, prepare

Array = TypeVar("Array")

_DLPACK_CUDA = (2, 13)  # Plain and managed.


def _cuda_index(array: Any) -> int | None:
    if isinstance(array, np.ndarray) or not hasattr(array, "__dlpack_device__"):
        return None
    kind, index = array.__dlpack_device__()
    return int(index) if kind in _DLPACK_CUDA else None


def _is_a(array: object, library: str, kind: str) -> bool:
    """Without importing the library."""
    return isinstance(array, getattr(sys.modules.get(library), kind, ()))


def _namespace(array: Any) -> Any:
    if hasattr(array, "__array_namespace__"):
        return array.__array_namespace__()
    return sys.modules.get(type(array).__module__.partition(".")[0])


def _as_numpy(array: Any) -> Any:
    if not isinstance(array, np.ndarray) and hasattr(array, "__dlpack__"):
        return np.from_dlpack(array)
    array = np.asarray(array)
    if array.dtype.isnative and array.flags.aligned:
        return array
    return array.astype(array.dtype.newbyteorder("="))


class Place:
    """For NumPy; the other libraries override what differs."""

    def __init__(self, runner: _native.Runner, stream: int = 0) -> None:
        self.runner = runner
        self.device = runner.device
        self.stream = stream

    def view(self, array: Any) -> object:
        """What the compiled module takes for the array, once its producer's work is in order."""
        if _cuda_index(array) is None:
            return array
        return array.__dlpack__(stream=self.stream or 1)  # DLPack numbers the default stream 1.

    def views(self, arrays: Sequence[Any]) -> list[object]:
        return [self.view(array) for array in arrays]

    def empty(self, like: Any, shape: Sequence[int]) -> Any:
        return np.empty(shape, like.dtype)

    def empty_of(self, dtype: str, like: Any, shape: Sequence[int]) -> Any:
        """`dtype` is a name such as "int32"."""
        return np.empty(shape, dtype)

    def first_rows(self, array: Any, count: int) -> Any:
        """Of an array that this place made."""
        return array[:count]

    def mask(self, flags: Any) -> Any:
        """Booleans as the uint8 that the library takes; anything else as it is."""
        if flags is None:
            return None
        library = np if _cuda_index(flags) is None else _namespace(flags)
        if library is np:
            flags = _as_numpy(flags)
        is_boolean = str(getattr(flags, "dtype", "")).endswith("bool")
        return library.asarray(flags, dtype=library.uint8) if is_boolean else flags

    def empty_like(self, like: Any) -> Any:
        """Keeps the order of the strides where the library can."""
        return np.empty_like(like)

    def empty_planes(self, like: Any, shape: Sequence[int]) -> Any:
        return self.empty(like, shape)

    def result(self, array: Any) -> Any:
        return array

    def bias(self, b: Any, like: Any) -> Any:
        """`b` in the type of `like`."""
        return None if b is None else _as_numpy(b).astype(like.dtype, copy=False)

    def int32(self, array: Any, shape: tuple[int, ...], name: str) -> Any:
        """`array`, left where it is, and repeated if it has fewer dimensions than `shape`."""
        library = np if _cuda_index(array) is None else _namespace(array)
        if library is np:
            array = _as_numpy(array)
        elif not hasattr(library, "broadcast_to"):
            return array
        if "int" not in str(array.dtype):
            raise TypeError(f"{name} must hold integers, not {array.dtype}")
        if array.dtype != library.int32:
            # Saturated, or a huge value would wrap into range.
            wide = library.asarray(array, dtype=library.float32)
            array = library.asarray(library.clip(wide, -(2**24), 2**24), dtype=library.int32)
        return library.broadcast_to(array, shape) if array.shape == shape[1:] else array

    def taps(self, f: Any) -> Any:
        """A filter as something with a shape, for `prepared`."""
        return None if f is None else host_taps(f)

    def prepared(self, taps: Any) -> "_native.Filter | None":
        return None if taps is None else prepare(taps, self.device)


class CupyPlace(Place):
    """On CuPy's current stream, with its allocator."""

    def __init__(self, index: int, stream: int) -> None:
        self.cupy = sys.modules["cupy"]
        self.owner = self.cupy.cuda.Device(index)
        super().__init__(_native.Runner.adopt_cuda(index, stream, self._scratch), stream)

    def _scratch(self, size: int) -> object:
        with self.owner:
            return self.view(self.cupy.empty(size, np.uint8))

    def empty(self, like: Any, shape: Sequence[int]) -> Any:
        with self.owner:
            return self.cupy.empty(shape, like.dtype)

    def empty_of(self, dtype: str, like: Any, shape: Sequence[int]) -> Any:
        with self.owner:
            return self.cupy.empty(shape, dtype)

    def empty_like(self, like: Any) -> Any:
        with self.owner:
            return self.cupy.empty_like(like)

    def bias(self, b: Any, like: Any) -> Any:
        with self.owner:
            return None if b is None else self.cupy.asarray(b, like.dtype)


class DLPackPlace(Place):
    """For one call on an array of any other library. The result is finished when it returns."""

    def __init__(self, runner: _native.Runner, original: Any) -> None:
        super().__init__(runner)
        self.original = original
        self.library = _namespace(original)

    def empty(self, like: Any, shape: Sequence[int]) -> Any:
        return like.empty(self.runner, shape, "")

    def empty_of(self, dtype: str, like: Any, shape: Sequence[int]) -> Any:
        return like.empty(self.runner, shape, dtype)

    def first_rows(self, array: Any, count: int) -> Any:
        return array.first_rows(count)

    def empty_like(self, like: Any) -> Any:
        return self.empty(like, like.shape)

    def result(self, array: Any) -> Any:
        self.runner.synchronize()
        exported = array.exported()
        if hasattr(self.library, "from_dlpack"):
            return self.library.from_dlpack(exported)
        return np.from_dlpack(exported) if _cuda_index(exported) is None else exported

    def bias(self, b: Any, like: Any) -> Any:
        if b is None or not hasattr(self.library, "asarray"):
            return b
        return self.library.asarray(b, dtype=self.original.dtype)


def check_resident(device: str | None, index: int, name: str) -> None:
    if device not in (None, "auto", "cuda", f"cuda:{index}"):
        raise ValueError(f"{name} is on cuda:{index}, so it cannot run on {device}; move it first")


def place_of(array: Any, device: str | None, name: str) -> tuple[Place, Any]:
    """The place for a call on `array`, and the array in the form that the place takes."""
    device = None if device is None else str(device)
    if isinstance(array, np.ndarray) or not hasattr(array, "__dlpack__"):
        array = _as_numpy(array)
        if array.dtype.kind not in "iuf":
            raise TypeError(f"{name} must be an array of integers or floats, not {array.dtype}")
        return Place(runner_on(device or "cpu")), array

    if _is_a(array, "torch", "Tensor"):
        from sylvite._torch_place import place_without_gradients

        return place_without_gradients(array, device, name), array.resolve_neg()

    index = _cuda_index(array)
    if index is not None:
        check_resident(device, index, name)
        device = f"cuda:{index}"
        if _is_a(array, "cupy", "ndarray"):
            with array.device:
                key = ("cupy", index, sys.modules["cupy"].cuda.get_current_stream().ptr)
            if key not in per_thread.cache:
                per_thread.cache[key] = CupyPlace(*key[1:])
            return per_thread.cache[key], array
    place = DLPackPlace(runner_on(device or "cpu"), array)
    return place, _native.Array(place.view(array), name)
