"""Options, folders and failures of `sylvite jpeg`."""

import os
import resource
import signal
import struct
from pathlib import Path

import numpy as np
import pytest
from pictures import decoded, encoded, handmade_png, noise, npy, round_trip

pytestmark = pytest.mark.command("jpeg")

RGB = noise(40, 56, 3)
PNG = encoded(RGB, "PNG")
JPEG = encoded(RGB, "JPEG")


def create(files):
    for name, data in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(data)


def contents(folder="."):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def with_size(jpeg, side):
    at = jpeg.index(b"\xff\xc0") + 5
    return jpeg[:at] + struct.pack(">HH", side, side) + jpeg[at + 4 :]


@pytest.mark.parametrize(("quality", "subsampling"), [("1", "420"), ("075", "422"), ("100", "444")])
def test_matches_pillow(sylvite, device, quality, subsampling):
    create({"in.png": PNG})
    options = ["--quality", quality, "--subsampling", subsampling, "--device", device]
    result = sylvite("jpeg", "in.png", "out.npy", *options)
    assert f"on {device}" in result.stdout, result.stderr
    np.testing.assert_array_equal(np.load("out.npy"), round_trip(RGB, int(quality), subsampling))


UNREADABLE = {
    "empty": (b"", "empty"),
    "another format": (encoded(RGB, "GIF"), "not a PNG, JPEG, PPM or .npy"),
    "png truncated": (PNG[:-100], "truncated"),
    "png corrupt": (PNG[:200] + b"????" + PNG[204:], "cannot decode the PNG"),
    "png oversized": (handmade_png(RGB, size=(2**31 - 1, 2**31 - 1)), "over the limit"),
    "jpeg truncated": (JPEG[:-100], "Premature end"),
    "jpeg progressive truncated": (encoded(RGB, "JPEG", progressive=True)[:-100], "Premature end"),
    "jpeg oversized": (with_size(JPEG, 65000), "over the limit"),
    "ppm truncated": (encoded(RGB, "PPM")[:-1], "truncated"),
    "ppm oversized": (b"P6 99999999999 99999999999 255\n", "over the limit"),
    "ppm no pixels": (b"P6 0 5 255\n", "empty"),
    "ppm maxval": (b"P5 1 1 0\n\0", "maximum value"),
    "ppm sample": (b"P2 1 1 15 16", "maximum value"),
    "ppm words": (b"P6 wide tall\n", "damaged"),
    "npy truncated": (npy(RGB)[:-1], "truncated"),
    "npy header": (npy(RGB).replace(b"shape", b"shope"), "damaged"),
    "npy oversized": (npy(RGB).replace(b"3), }      ", b"3000000), }"), "over the limit"),
    "npy objects": (npy(np.array([None])), "not an integer or a float"),
    "npy records": (npy(np.zeros(2, "i4,f4")), "records"),
    "npy vector": (npy(noise(9)), "not an image"),
    "npy planar": (npy(noise(3, 8, 9)), "--layout"),
    "npy floats to 255": (npy(RGB.astype("f4")), "divide by 255"),
    "npy wide integers": (npy(RGB.astype("i4") + 256), "0 to 255"),
}


def limit_memory():
    if "ASAN_OPTIONS" not in os.environ:  # The sanitizer reserves terabytes.
        resource.setrlimit(resource.RLIMIT_DATA, (2**29, 2**29))


@pytest.mark.parametrize("kind", UNREADABLE)
def test_a_bad_file_is_named_and_nothing_is_written(sylvite, kind):
    data, cause = UNREADABLE[kind]
    files = {"bad file": data, "out.png": b"an earlier result"}
    create(files)
    result = sylvite("jpeg", "bad file", "out.png", "-q", 50, "-d", "cpu", preexec_fn=limit_memory)
    assert result.returncode == 1
    assert result.stderr.startswith("sylvite: bad file: ")
    assert cause in result.stderr
    assert contents() == files


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("in.png out.png", 2, "--quality"),
        ("in.png out.png -q 0", 2, "--quality"),
        ("in.png out.png -q 101", 2, "--quality"),
        ("in.png out.png -q 0.5", 2, "--quality"),
        ("in.png out.png -q 50 --subsampling 411", 2, "411"),
        ("in.png out.png -q 50 --device tpu", 1, "tpu"),
        ("in.png out.png -q 50 --device cuda:99", 1, "cuda"),
        ("in.png out.png -q 50 --format npy", 1, "--format"),
        ("in.png out.jpg -q 50", 1, "out.jpg: the output's name must end in"),
        ("in.png ./in.png -q 50", 1, "would replace an input"),
        ("in.png nowhere/out.png -q 50", 1, "nowhere/out.png: cannot write: No such file"),
        ("gone.png out.png -q 50", 1, "gone.png: cannot read: No such file"),
        ("alpha.png out.ppm -q 50", 1, "transparency"),
        ("batch.npy out.png -q 50", 1, "write it as .npy"),
        (". . -q 50", 1, "another folder"),
        ("notes out -q 50", 1, "notes: the folder has no"),
    ],
)
def test_a_bad_request_changes_nothing(sylvite, arguments, status, cause):
    files = {"in.png": PNG, "alpha.png": encoded(noise(8, 8, 4), "PNG")}
    files |= {"batch.npy": npy(noise(2, 8, 8, 3)), "notes/a.txt": b"text"}
    create(files)
    result = sylvite("jpeg", *arguments.split())
    assert result.returncode == status
    assert cause in result.stderr
    assert contents() == files


def test_a_failed_write_keeps_the_older_file(sylvite):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    files = {"in.png": PNG, "out.ppm": b"an earlier result"}
    create(files)
    result = sylvite("jpeg", "in.png", "out.ppm", "-q", 50, "-d", "cpu", preexec_fn=limit_files)
    assert result.returncode == 1
    assert "out.ppm: cannot write" in result.stderr
    assert contents() == files


def test_a_folder_is_mirrored(sylvite):
    create({"in/a.png": PNG, "in/a.jpg": JPEG, "in/cats/IMG 1.JPG": JPEG, "in/é.npy": npy(RGB)})
    create({"in/labels.csv": b"a,1", "in/._a.png": b"resource fork", "in/.cache/b.png": PNG})
    for _ in range(2):  # The second run must not take the first one's results as input.
        result = sylvite("jpeg", "in/", "in/out", "-q", 50)
        written = contents("in/out")
        assert result.returncode == 0
        assert set(written) == {"a.png.png", "a.jpg.png", "cats/IMG 1.png", "é.npy"}
    assert "[4/4]" in result.stderr
    assert "4 images in in/out (files of other kinds left out: 1)" in result.stdout
    np.testing.assert_array_equal(decoded(written["a.png.png"]), round_trip(RGB))
    np.testing.assert_array_equal(decoded(written["a.jpg.png"]), round_trip(decoded(JPEG)))


def test_a_folder_goes_on_past_a_damaged_file(sylvite):
    create({"in/a\x1b[2J.png": PNG[:99], "in/b.png": PNG})
    result = sylvite("jpeg", "in", "out", "-q", 50, "--format", "ppm")
    assert result.returncode == 1
    assert "in/a?[2J.png: cannot decode" in result.stderr
    assert "1 of 2 files failed" in result.stderr
    assert "\x1b" not in result.stderr
    assert set(contents("out")) == {"b.ppm"}


def test_skipped_files_are_counted_and_named(sylvite):
    create({f"in/{name}": b"?" for name in ["a.tif", "b.bmp", "c/d.webp", "e", "f", "g", "h"]})
    names = (
        "7 entries that are not PNG, JPEG, PPM or .npy files: a.tif, b.bmp, c/d.webp, e, f and 2"
    )
    alone = sylvite("jpeg", "in", "out", "-q", 50, "-d", "cpu")
    assert (alone.returncode, names in alone.stderr) == (1, True), alone.stderr
    create({"in/z.png": PNG})
    beside = sylvite("jpeg", "in", "out", "-q", 50, "-d", "cpu")
    assert (beside.returncode, names in beside.stderr) == (0, True), beside.stderr
    assert set(contents("out")) == {"z.png"}


def test_a_folder_goes_on_past_entries_that_cannot_be_read_or_written(sylvite):
    create({"in/b.png": PNG, "in/kept.png": PNG, "in/looped.png": PNG, "out/kept.png": b"precious"})
    Path("out/kept.png").chmod(0o444)
    for loop in map(Path, ["in/loop", "in/loop.png", "out/looped.png"]):
        loop.symlink_to(loop.name)
    Path("in/dangling.png").symlink_to("gone")
    Path("in/parent").symlink_to("..")
    Path("in/locked").mkdir(mode=0)
    os.mkfifo("in/pipe.png")
    result = sylvite("jpeg", "in", "out", "-q", 50, "-d", "cpu", as_a_user=True, timeout=60)
    for words in [
        "in/loop: cannot read: Too many levels",
        "in/loop.png: cannot read: Too many levels",
        "in/dangling.png: cannot read: No such file",
        "in/locked: cannot read: Permission denied",
        "in/pipe.png: cannot read: it is not a regular file",
        "out/looped.png: cannot write: Too many levels",
        "out/kept.png: cannot write: Permission denied",
        ".npy file: parent",
        "7 of 8 files failed",
    ]:
        assert words in result.stderr
    assert result.returncode == 1
    assert contents("out").keys() == {"b.png", "kept.png"}
    assert contents("out")["kept.png"] == b"precious"


def test_a_file_goes_into_an_existing_folder(sylvite):
    create({"photo.jpg": JPEG, "out/other": b""})
    assert sylvite("jpeg", "photo.jpg", "out", "-q", 50).returncode == 0
    assert set(contents("out")) == {"photo.png", "other"}
