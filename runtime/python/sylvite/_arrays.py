"""The checks that every array argument goes through, whichever library it is from."""

import sys
from typing import Any

import numpy as np

_DLPACK_CUDA = (2, 13)  # Plain and managed.
# NumPy takes the numbers in these pictures for grey levels or for RGB, and they are neither.
_MISREAD_PIL_MODES = ("P", "PA", "YCbCr", "HSV", "LAB")


def cuda_index(array: Any) -> int | None:
    """None for an array in host memory."""
    if isinstance(array, np.ndarray) or not hasattr(array, "__dlpack_device__"):
        return None
    kind, index = array.__dlpack_device__()
    return int(index) if kind in _DLPACK_CUDA else None


def is_a(array: object, library: str, kind: str) -> bool:
    """Without importing the library."""
    return isinstance(array, getattr(sys.modules.get(library), kind, ()))


def namespace(array: Any) -> Any:
    if hasattr(array, "__array_namespace__"):
        return array.__array_namespace__()
    return sys.modules.get(type(array).__module__.partition(".")[0])


def refuse_gradient(tensor: Any, name: str) -> None:
    torch = sys.modules["torch"]
    if tensor.requires_grad and torch.is_grad_enabled():
        raise ValueError(f"{name} requires a gradient; use sylvite.torch, or detach it")
    forward_ad = torch.autograd.forward_ad
    if forward_ad._current_level >= 0 and forward_ad.unpack_dual(tensor).tangent is not None:
        raise ValueError(f"{name} has a forward-mode tangent, which would be lost; detach it")


def _refuse_misread_picture(picture: Any, name: str) -> None:
    if is_a(picture, "PIL.Image", "Image") and picture.mode in _MISREAD_PIL_MODES:
        raise ValueError(
            f"{name} is a PIL image in mode {picture.mode!r}, whose values are not grey levels or "
            "RGB; call its convert('RGB') or convert('L') first"
        )


def admitted(array: Any, name: str) -> Any:
    """A NumPy or DLPack array whose memory holds the argument's values."""
    if isinstance(array, np.ndarray):
        return array
    if is_a(array, "torch", "Tensor"):
        refuse_gradient(array, name)
        return (array.detach() if array.requires_grad else array).resolve_neg()
    if is_a(array, "jax.core", "Tracer"):
        raise TypeError(
            f"{name} is being traced by JAX, so it has no data; call sylvite outside jax.jit, "
            "jax.grad and jax.vmap, or through jax.pure_callback"
        )
    if hasattr(array, "__dlpack__"):
        return array
    is_batch = isinstance(array, (list, tuple)) and array and is_a(array[0], "PIL.Image", "Image")
    for picture in array if is_batch else [array]:
        _refuse_misread_picture(picture, name)
    return np.asarray(array)


def as_numpy(array: Any, name: str) -> Any:
    """Of an admitted array in host memory: aligned, and in this machine's byte order."""
    if not isinstance(array, np.ndarray):
        if (index := cuda_index(array)) is not None:
            raise ValueError(f"{name} is on cuda:{index}, but this call needs it in host memory")
        if str(getattr(array, "dtype", "")) == "torch.bfloat16":  # NumPy has no such type.
            array = array.float()
        array = np.from_dlpack(array)
    array = np.asarray(array)
    if array.dtype.isnative and array.flags.aligned:
        return array
    return array.astype(array.dtype.newbyteorder("="))


def require_real(array: Any, name: str) -> None:
    """For an argument that is converted to floats, which would drop an imaginary part."""
    if "complex" in str(getattr(array, "dtype", "")):
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
