"""Scalar arguments, in the forms that people pass them.

torch.compile traces these. Plain ints return early, because a whole call has only microseconds.
"""

import operator
from collections.abc import Mapping, Sequence
from typing import Any, SupportsIndex, TypeVar

T = TypeVar("T")
Integers = SupportsIndex | Sequence[SupportsIndex]


def integer(value: Any, name: str) -> int:
    if not isinstance(value, int):
        if not hasattr(value, "__index__"):
            raise TypeError(f"{name} must be an integer, not {value!r}")
        return integer(operator.index(value), name)
    if not -(2**31) <= value < 2**31:
        raise ValueError(f"{name} is {value}, which is out of range")
    return value


def integers(value: Any, name: str) -> list[int]:
    if isinstance(value, (list, tuple)) or getattr(value, "ndim", 0) == 1:
        return [integer(item, name) for item in value]
    return [integer(value, name)]


def factor(value: Any, name: str) -> int:
    if type(value) is int and 0 < value < 2**31:
        return value
    result = integer(value, name)
    if result < 1:
        raise ValueError(f"{name} is {result}; it must be 1 or more")
    return result


def factors(value: Integers, name: str) -> tuple[int, int]:
    """As (x, y)."""
    if isinstance(value, int):
        both = factor(value, name)
        return both, both
    values = integers(value, name)
    if len(values) not in (1, 2):
        raise ValueError(f"{name} must be one factor or [x, y], not {value!r}")
    return factor(values[0], name), factor(values[-1], name)


def sides(padding: Any) -> tuple[int, int, int, int]:
    """As (x0, x1, y0, y1)."""
    if type(padding) is int:
        return padding, padding, padding, padding
    if type(padding) in (list, tuple) and len(padding) == 4:
        x0, x1, y0, y1 = padding
        if type(x0) is int and type(x1) is int and type(y0) is int and type(y1) is int:
            return x0, x1, y0, y1
    values = integers(padding, "padding")
    if len(values) == 4:
        return values[0], values[1], values[2], values[3]
    if len(values) not in (1, 2):
        raise ValueError(f"padding must be p, [x, y] or [x0, x1, y0, y1], not {padding!r}")
    return values[0], values[0], values[-1], values[-1]


def choice(value: str, options: Mapping[str, T], name: str) -> T:
    if value not in options:
        raise ValueError(f"{name} must be one of {', '.join(options)}, not {value!r}")
    return options[value]
