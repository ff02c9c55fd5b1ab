"""Test pictures, and Pillow as the reference."""

import io
import struct
import zlib

import numpy as np
from PIL import Image


def noise(*shape, dtype=np.uint8, seed=0):
    return np.random.default_rng(seed).integers(0, np.iinfo(dtype).max + 1, shape, dtype=dtype)


def encoded(image, kind, **options):
    file = io.BytesIO()
    if isinstance(image, np.ndarray):
        image = Image.fromarray(image)
    image.save(file, kind, **options)
    return file.getvalue()


def decoded(data, mode=None):
    with Image.open(io.BytesIO(data)) as image:
        return np.array(image.convert(mode) if mode else image)


def round_trip(pixels, quality=50, subsampling="420"):
    """Through JPEG and back, with any alpha channel untouched."""
    if pixels.ndim == 2:
        return decoded(encoded(pixels, "JPEG", quality=quality))
    if pixels.shape[2] == 3:
        return decoded(encoded(pixels, "JPEG", quality=quality, subsampling=":".join(subsampling)))
    colours = pixels[..., :3] if pixels.shape[2] == 4 else pixels[..., 0]
    result = [round_trip(np.ascontiguousarray(colours), quality, subsampling)]
    return np.dstack(result if pixels.shape[2] == 1 else [*result, pixels[..., -1]])


def png_chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def handmade_png(pixels, *, interlaced=False, size=None, extra=b""):
    """The kinds that Pillow cannot write: 16-bit colour, interlaced, or with a false size."""
    height, width, channels = pixels.shape
    adam7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2)]
    passes = [*adam7, (0, 1, 1, 2)] if interlaced else [(0, 0, 1, 1)]
    samples = pixels.astype(pixels.dtype.newbyteorder(">"))
    rows = [b"\0" + row.tobytes() for x, y, dx, dy in passes for row in samples[y::dy, x::dx]]
    colour_type = [0, 4, 2, 6][channels - 1]
    header = struct.pack(
        ">IIBBBBB", *(size or (width, height)), 8 * pixels.itemsize, colour_type, 0, 0, interlaced
    )
    data = png_chunk(b"IDAT", zlib.compress(b"".join(rows)))
    return (
        b"\x89PNG\r\n\x1a\n" + png_chunk(b"IHDR", header) + extra + data + png_chunk(b"IEND", b"")
    )


def npy(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return file.getvalue()
