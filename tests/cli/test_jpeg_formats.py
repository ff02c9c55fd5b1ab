"""Files as people save them are read as Pillow and NumPy read them."""

import io
import struct
from pathlib import Path

import numpy as np
import pytest
from pictures import decoded, encoded, handmade_png, noise, npy, png_chunk, round_trip
from PIL import Image, ImageCms, ImageOps

pytestmark = pytest.mark.command("jpeg")

RGB = noise(19, 27, 3)
GREY = noise(19, 27)
DEEP = noise(19, 27, 4, dtype=np.uint16)
PALETTE = Image.fromarray(RGB).quantize(16)
JPEG = encoded(RGB, "JPEG")
KEY = tuple(RGB[0, 0].tolist())


def to_8_bits(samples, white=65535):
    return np.floor(samples.astype(float) * 255 / white + 0.5).astype(np.uint8)


def as_pillow_reads(data, mode=None):
    return data, decoded(data, mode)


def as_text(samples):
    return " ".join(map(str, samples.flat)).encode()


READABLE = {
    "png grey": (encoded(GREY, "PNG"), GREY),
    "png 1 bit": as_pillow_reads(encoded(GREY > 127, "PNG"), "L"),
    "png grey and alpha": as_pillow_reads(encoded(noise(19, 27, 2), "PNG")),
    "png alpha": as_pillow_reads(encoded(noise(19, 27, 4), "PNG")),
    "png palette": as_pillow_reads(encoded(PALETTE, "PNG", bits=4), "RGB"),
    "png palette alpha": as_pillow_reads(encoded(PALETTE, "PNG", transparency=b"\0\x80"), "RGBA"),
    "png colour key": as_pillow_reads(encoded(RGB, "PNG", transparency=KEY), "RGBA"),
    "png 16 bits": (handmade_png(DEEP), to_8_bits(DEEP)),
    "png 16 bits grey": (handmade_png(DEEP[..., :1]), to_8_bits(DEEP[..., 0])),
    "png interlaced": (handmade_png(RGB, interlaced=True), RGB),
    "png gamma": (handmade_png(RGB, extra=png_chunk(b"gAMA", struct.pack(">I", 100000))), RGB),
    "png 1x1": (encoded(RGB[:1, :1], "PNG"), RGB[:1, :1]),
    "jpeg": as_pillow_reads(JPEG),
    "jpeg grey": as_pillow_reads(encoded(GREY, "JPEG")),
    "jpeg progressive": as_pillow_reads(encoded(RGB, "JPEG", progressive=True)),
    "jpeg cmyk": as_pillow_reads(
        encoded(Image.frombytes("CMYK", (27, 19), noise(19, 27, 4).tobytes()), "JPEG"), "RGB"
    ),
    "jpeg with a trailer": (JPEG + b"a phone's motion clip", decoded(JPEG)),
    "jpeg with broken exif": (encoded(RGB, "JPEG", exif=b"Exif\0\0MM\0*\xff"), decoded(JPEG)),
    "ppm": (encoded(RGB, "PPM"), RGB),
    "ppm comments": (b"P6 # GIMP\n#\n27\t19 # size\n255\n" + RGB.tobytes(), RGB),
    "ppm from windows": (b"P6\r\n27 19\r\n255\r\n" + RGB.tobytes(), RGB),
    "ppm starting with blanks": (b"P5 2 1 255\n\n ", np.uint8([[10, 32]])),
    "ppm maxval 15": (b"P6 27 19 15\n" + (RGB // 16).tobytes(), RGB // 16 * 17),
    "ppm maxval 1023": (
        b"P5 27 19 1023\n" + (DEEP[..., 0] // 64).astype(">u2").tobytes(),
        to_8_bits(DEEP[..., 0] // 64, 1023),
    ),
    "ppm text": (b"P3 27 19 255\n" + as_text(RGB), RGB),
    "pgm text": (b"P2 27 19 255\n" + as_text(GREY) + b"\n", GREY),
    "npy": (npy(RGB), RGB),
    "npy fortran": (npy(np.asfortranarray(RGB)), RGB),
    "npy format 2": (npy(RGB, (2, 0)), RGB),
    "npy format 3": (npy(GREY, (3, 0)), GREY),
    "npy big-endian": (npy((RGB / 255).astype(">f4")), RGB),
    "npy float16": (npy((RGB / 255).astype("f2")), RGB),
    "npy float64": (npy(RGB / 255), RGB),
    "npy int8": (npy((RGB ^ 128).view("i1")), RGB),
    "npy int64": (npy(RGB.astype("i8")), RGB),
    "npy uint16": (npy(DEEP), to_8_bits(DEEP)),
    "npy batch of one": (npy(RGB[None]), RGB),
}


@pytest.fixture
def distort(sylvite):
    def run(data, output, *options):
        Path("in").write_bytes(data)
        result = sylvite("jpeg", "in", output, "--quality", 50, "--device", "cpu", *options)
        assert result.returncode == 0, result.stderr
        return np.load(output) if output.endswith("npy") else decoded(Path(output).read_bytes())

    return run


@pytest.mark.parametrize("kind", READABLE)
def test_reads(distort, kind):
    data, pixels = READABLE[kind]
    both = distort(data, "out.png", "--side-by-side")
    np.testing.assert_array_equal(both, np.hstack([pixels, round_trip(pixels)]))


@pytest.mark.parametrize("output", ["out.png", "OUT.PNG", "out.ppm", "out.npy"])
@pytest.mark.parametrize("pixels", [RGB, GREY], ids=["rgb", "grey"])
def test_writes(distort, output, pixels):
    np.testing.assert_array_equal(distort(encoded(pixels, "PNG"), output), round_trip(pixels))


def test_ppm_drops_an_opaque_alpha_channel(distort):
    opaque = np.dstack([RGB, np.full_like(GREY, 255)])
    np.testing.assert_array_equal(distort(encoded(opaque, "PNG"), "out.ppm"), round_trip(RGB))


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize(("kind", "byte_order"), [("JPEG", "<"), ("JPEG", ">"), ("PNG", ">")])
def test_turns_photos_upright(distort, orientation, kind, byte_order):
    exif = Image.Exif()
    exif.endian = byte_order
    exif.update({0x10F: "A camera", 0x112: orientation})
    data = encoded(RGB, kind, exif=exif)
    upright = np.array(ImageOps.exif_transpose(Image.open(io.BytesIO(data))))
    np.testing.assert_array_equal(distort(data, "out.png"), round_trip(upright))


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_keeps_the_colour_profile(distort, kind):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    distort(encoded(RGB, kind, icc_profile=profile), "out.png")
    with Image.open("out.png") as image:
        assert image.info["icc_profile"] == profile


@pytest.mark.parametrize("fault", ["truncated", "tiny", "extended", "unsigned", "for colour"])
def test_drops_a_colour_profile_that_png_cannot_hold(distort, fault):
    whole = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    pixels, profile = {
        "truncated": (RGB, whole[:300]),
        "tiny": (RGB, whole[:20]),
        "extended": (RGB, whole + bytes(4)),
        "unsigned": (RGB, whole.replace(b"acsp", b"????")),
        "for colour": (GREY, whole),
    }[fault]
    data = encoded(pixels, "JPEG", icc_profile=profile)
    np.testing.assert_array_equal(distort(data, "out.png"), round_trip(decoded(data)))
    assert b"iCCP" not in Path("out.png").read_bytes()


@pytest.mark.parametrize("dtype", ["f2", "f4"])
def test_a_planar_float_batch_keeps_its_type_and_layout(distort, dtype):
    batch = noise(2, 19, 27, 3)
    planar = (batch / 255).astype(dtype).transpose(0, 3, 1, 2).copy()
    result = distort(npy(planar), "out.npy", "--layout", "nchw")
    assert result.dtype == dtype
    restored = np.rint(result.astype(float) * 255).transpose(0, 2, 3, 1)
    np.testing.assert_array_equal(restored, [round_trip(image) for image in batch])
