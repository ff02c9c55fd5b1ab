"""Keypoints and their LATCH descriptors."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sylvite import _native
from sylvite._arguments import choice, factor, integer
from sylvite._arrays import admitted, as_numpy
from sylvite._limits import MAX_KEYPOINTS, check_rows
from sylvite._places import Array, held_by_graphs, place_of

MODES = {"pyramid": 0, "upright": 1, "opencv": 2}  # The values of the C API's enum.
MAX_OFFSET = 24


def latch_table(path: str | os.PathLike[str] | None = None) -> NDArray[np.int8]:
    """The rows `ax, ay, bx, by, cx, cy` of a table file, or of the default table."""
    if path is None:
        rows = _native.default_latch_table()
    else:
        try:
            rows = _native.parse_latch_table(Path(path).read_bytes())
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
    return np.frombuffer(rows, np.int8).reshape(-1, 6).copy()


def _table_bytes(table: Any) -> bytes | None:
    if table is None:
        return None
    if isinstance(table, (str, os.PathLike)):
        table = latch_table(table)
    rows = as_numpy(admitted(table, "table"), "table")
    if rows.ndim != 2 or rows.shape[1] != 6 or rows.dtype.kind not in "iuf":
        raise ValueError(f"table must be rows of six integers, not {rows.dtype}{list(rows.shape)}")
    allowed = (rows >= -MAX_OFFSET) & (rows <= MAX_OFFSET) & (rows == rows.round())
    if not allowed.all():
        row, column = np.argwhere(~allowed)[0]
        raise ValueError(
            f"table has {rows[row, column]} in row {row}; offsets are integers from -24 to 24"
        )
    return bytes(rows.astype(np.int8).tobytes())


def detect(
    image: Array,
    max_keypoints: int = 2000,
    *,
    threshold: int = 8,
    mask: Any = None,
    spread: bool = False,
    padded: bool = False,
    device: str | None = None,
) -> Array:
    """The strongest corners, strongest first: float32 rows of x, y, size and angle in degrees.

    Every device gives the same points in the same order.

    Args:
        image: Grey, as uint8 H×W.
        max_keypoints: The most to return.
        threshold: FAST's, in grey levels from 1 to 255.
        mask: Bools or uint8, H×W. No keypoint lies on a pixel that is 0.
        spread: The regions of an 8×8 grid take turns to give their strongest corner, so that faint
            parts of the image get their share.
        padded: Returns `max_keypoints` rows, the spare ones NaN, and so need not wait for a GPU
            to count them. `latch` marks those rows invalid.
        device: Where host arrays are processed; by default, where the image is.
    """
    place, pixels = place_of(image, device, "image")
    most = factor(max_keypoints, "max_keypoints")
    if most > MAX_KEYPOINTS:
        raise ValueError(f"max_keypoints is {most}; the limit is {MAX_KEYPOINTS}")
    if not padded:
        place.refuse_capture("detect waits for the device to count the keypoints; pass padded=True")
    keypoints = place.empty_of("float32", pixels, (most, 4))
    count = place.empty_of("int32", pixels, (1,)) if padded else np.zeros(1, np.int32)
    _native.detect(
        place.runner,
        place.view(pixels),
        place.view(place.mask(mask, "mask")),
        place.view(keypoints),
        place.view(count),
        factor(threshold, "threshold"),
        bool(spread),
    )
    result: Array = place.result(
        keypoints if padded else place.first_rows(keypoints, int(count[0]))
    )
    return result


def latch(
    image: Array,
    keypoints: Any,
    *,
    mode: str = "pyramid",
    table: Any = None,
    nbytes: int = 64,
    device: str | None = None,
) -> tuple[Array, Array]:
    """Returns (descriptors, valid): a uint8 row and a bool for each keypoint, in their order.

    A point too near the border, or not finite, is not valid and gets a row of zeros.

    Args:
        image: Grey, as uint8 H×W; in the upright mode, also float32.
        keypoints: N×4: x, y, size, and angle in degrees. On a GPU they must be float32.
            A list of `cv2.KeyPoint` will do too.
        mode: "pyramid" turns and scales the window with the keypoint. "upright" takes it as it
            lies. "opencv", given OpenCV's table, gives the bytes of OpenCV's LATCH.
        table: Rows of `ax, ay, bx, by, cx, cy` within ±24, eight for each byte, or the name of a
            file of them; by default, sylvite's own.
        nbytes: The length of a descriptor, 1 to 64.
        device: Where host arrays are processed; by default, where the image is.
    """
    if not 1 <= integer(nbytes, "nbytes") <= 64:
        raise ValueError(f"nbytes is {nbytes}; it must be 1 to 64")
    place, pixels = place_of(image, device, "image")
    if isinstance(keypoints, (list, tuple)) and keypoints and hasattr(keypoints[0], "pt"):
        keypoints = [(*point.pt, point.size, point.angle) for point in keypoints]
    points = place.operand(keypoints, "keypoints")
    check_rows(points.shape, MAX_KEYPOINTS, "keypoints")
    if place.is_capturing():
        held_by_graphs.add(place)  # Its context owns the table's copy on the device.
    if isinstance(points, np.ndarray):
        points = points.astype(np.float32, copy=False)
        points = points.reshape(0, 4) if points.shape == (0,) else points
    descriptors = place.empty_of("uint8", pixels, (*points.shape[:1], nbytes))
    valid = place.empty_of("uint8", pixels, tuple(points.shape[:1]))
    _native.latch(
        place.runner,
        place.view(pixels),
        place.view(points),
        place.view(descriptors),
        place.view(valid),
        choice(mode, MODES, "mode"),
        _table_bytes(table),
    )
    # As bytes, `descriptors[valid]` would pick rows 0 and 1.
    return place.result(descriptors), place.booleans(place.result(valid))
