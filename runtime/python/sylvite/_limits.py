"""The library's limits on calls whose result can be far larger than their input.

The library checks these too, but only once Python has allocated the result.
"""

from collections.abc import Sequence

MAX_FACTOR = 1024
MAX_AXIS_SAMPLES = 2**28
MAX_KEYPOINTS = (2**31 - 1 - 2**16) // 16
MAX_MATCH_ROWS = 2**24


def check_rows(shape: Sequence[int], most: int, name: str) -> None:
    if shape and shape[0] > most:
        raise ValueError(f"{name} has {shape[0]} rows; the limit is {most}")
