"""How far calls may trade rounding for speed."""

from typing import Literal, get_args

from sylvite import _native

# In the order of C's sylvite_precision.
Precision = Literal["highest", "high", "fast"]
_NAMES: tuple[Precision, ...] = get_args(Precision)


def set_precision(precision: Precision) -> None:
    """Sets the precision of later calls, in every thread and in `sylvite.torch` too.

    It bears on `filtered_lrelu` in float16 and bfloat16, on NVIDIA's GPUs from sm_80 on. "highest"
    computes in float32. "high", the default, uses tensor cores within the same error bounds. "fast"
    also takes the signs from float16 values, which loosens the bound on gradients.
    """
    if precision not in _NAMES:
        raise ValueError(f"precision must be 'highest', 'high' or 'fast', not {precision!r}")
    _native.set_precision(_NAMES.index(precision))


def get_precision() -> Precision:
    """What `set_precision` last set."""
    return _NAMES[_native.get_precision()]
