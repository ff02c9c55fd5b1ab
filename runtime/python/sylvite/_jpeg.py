"""JPEG compression distortion."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from sylvite import _native
from sylvite._arguments import choice, integer
from sylvite._places import Array, Place, place_of

# The values of the C API's enums.
SUBSAMPLINGS = {"420": 0, "422": 1, "444": 2, "4:2:0": 0, "4:2:2": 1, "4:4:4": 2}
LAYOUTS = {"NHWC": 1, "NCHW": 2}
ROI_FORMATS = {"xywh": 0, "corners": 1}


def split_quality(quality: Any) -> tuple[int, Any]:
    """As (the quality of all, None) or (0, the quality of each)."""
    if isinstance(quality, (int, np.integer)):
        return integer(quality, "quality"), None
    if isinstance(quality, float) and quality.is_integer():
        return integer(int(quality), "quality"), None
    if quality is None or isinstance(quality, (float, str)):
        raise TypeError(f"quality must be a whole number from 1 to 100, not {quality!r}")
    return 0, quality


def axis_order(rank: int, layout: str, out_layout: str) -> list[int]:
    """The axis of the images that each axis of the output is."""
    axes = list(range(rank))
    if layout == out_layout or rank < 3:
        return axes
    order = [-1, -3, -2] if layout == "NHWC" else [-2, -1, -3]
    return axes[:-3] + [axes[axis] for axis in order]


def output_shape(shape: Sequence[int], layout: str, out_layout: str) -> Sequence[int]:
    if layout == out_layout:
        return shape
    return [shape[axis] for axis in axis_order(len(shape), layout, out_layout)]


@cache
def _codes(
    subsampling: str, layout: str, out_layout: str, roi_format: str
) -> tuple[int, int, int, int]:
    return (
        choice(subsampling, SUBSAMPLINGS, "subsampling"),
        choice(layout, LAYOUTS, "layout"),
        choice(out_layout, LAYOUTS, "out_layout"),
        choice(roi_format, ROI_FORMATS, "roi_format"),
    )


def run(
    place: Place,
    images: Any,
    qualities: Any,
    rois: Any,
    quality: int,
    subsampling: str,
    layout: str,
    out_layout: str,
    roi_format: str,
) -> Any:
    shape = images.shape
    count = shape[0] if len(shape) == 4 else 1
    if qualities is not None:
        qualities = place.view(place.int32(qualities, (count,), "quality"))
    if rois is not None:
        rois = place.view(place.int32(rois, (count, 4), "rois"))
    output = place.empty(images, output_shape(shape, layout, out_layout))
    codes = _codes(subsampling, layout, out_layout, roi_format)
    _native.jpeg_distort(
        place.runner, place.view(images), place.view(output), quality, qualities, rois, *codes
    )
    return place.result(output)


def jpeg_distort(
    images: Array,
    quality: Any,
    *,
    subsampling: str | int = "420",
    layout: str = "NHWC",
    out_layout: str | None = None,
    rois: Any = None,
    roi_format: str = "xywh",
    device: str | None = None,
) -> Array:
    """The images as libjpeg-turbo would save and reopen them, byte for byte.

    Args:
        images: A batch, one image or one grey H×W image, with 1 or 3 channels: uint8, int8 offset
            by 128, or float16 or float32 on 0 to 1. The result has the same type.
        quality: 1 to 100, or an array with one for each image. Values out of range are refused
            in host memory and clamped in device memory.
        subsampling: "420", "422" or "444".
        layout: "NHWC" or "NCHW".
        out_layout: The result's; by default, the same.
        rois: A region for each image, [N, 4], or one for all. It is treated as a picture of its
            own and written at the result's origin; the rest is zero.
        roi_format: "xywh", or "corners" for x0, y0, x1, y1 with the second just outside.
        device: Where host arrays are processed; by default, where the data is.
    """
    place, images = place_of(images, device, "images")
    scalar, qualities = split_quality(quality)
    formats = (str(subsampling), layout, out_layout or layout, roi_format)
    result: Array = run(place, images, qualities, rois, scalar, *formats)
    return result
