"""Exact matching of binary descriptors."""

from typing import Any

import numpy as np

from sylvite import _native
from sylvite._limits import MAX_MATCH_ROWS, check_rows
from sylvite._places import Array, place_of


def match(
    a: Array,
    b: Any,
    *,
    ratio: float = 0.8,
    cross_check: bool = False,
    valid_a: Any = None,
    valid_b: Any = None,
    padded: bool = False,
    device: str | None = None,
) -> Array:
    """Finds each row of `a`'s nearest in `b`, by Hamming distance; a tie goes to the lower index.

    Returns int32 rows of the index in `a`, ascending, the index in `b`, and the distance. It waits
    for the device once, to learn how many there are.

    Args:
        a: uint8 descriptors, rows of 1 to 64 bytes.
        b: Descriptors of the same length.
        ratio: A match is kept if its distance is below this share of the second nearest row's, or
            if there is no second. `math.inf` keeps every nearest row.
        cross_check: Whether the row of `a` must also be the nearest to the row of `b`.
        valid_a: For each row of `a`, a bool or uint8 that is 0 if it is to be skipped.
        valid_b: The same for `b`.
        padded: Returns as many rows as `a` has, the spare ones -1, and so need not wait.
        device: Where host arrays are processed; by default, where `a` is.
    """
    place, queries = place_of(a, device, "a")
    if not padded:
        place.refuse_capture("match waits for the device to count the matches; pass padded=True")
    rows = queries.shape[:1]
    check_rows(rows, MAX_MATCH_ROWS, "a")
    matches = place.empty_of("int32", queries, (*rows, 3))
    count = place.empty_of("int32", queries, (1,)) if padded else np.zeros(1, np.int32)
    _native.match(
        place.runner,
        place.view(queries),
        place.view(place.operand(b, "b")),
        place.view(place.mask(valid_a, "valid_a")),
        place.view(place.mask(valid_b, "valid_b")),
        place.view(matches),
        place.view(count),
        float(ratio),
        bool(cross_check),
    )
    result: Array = place.result(matches if padded else place.first_rows(matches, int(count[0])))
    return result
